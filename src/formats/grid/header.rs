//! Finds a table's header below any titles and comments.

use std::collections::VecDeque;

use super::{GridRow, commonest, headings, numbers};

/// Removes the header and every row above it. Returns the headings, aligned with the rows below, and their line
/// number.
pub fn take(head: &mut VecDeque<GridRow>) -> Option<(Vec<String>, u64)> {
    // Excel accepts a first line such as `sep=;` as a hint at the delimiter. It is not part of the table.
    head.retain(|row| !(row.line == 1 && row.first().starts_with("sep=")));
    let filled: Vec<usize> = head.iter().map(GridRow::filled).collect();
    let usual_width = commonest(filled.iter().copied().filter(|&cells| cells > 1));
    let is_wide = |index: usize| match filled[index] {
        1 => usual_width == 2 && heads_two_columns(head, index),
        cells => 2 * cells > usual_width,
    };
    let mut candidates = (0..head.len()).filter(|&index| is_wide(index));
    let mut index = candidates.next()?;
    for next in candidates.take(10) {
        if !is_preamble(head, index, next) {
            break;
        }
        index = next;
    }
    let row = head.drain(..=index).next_back()?;
    let mut header = row.texts();

    // R leaves out the heading of the row names.
    let body = || head.iter().filter(|row| row.filled() > 1);
    let longer = body().filter(|body| body.span() == header.len() + 1).count();
    let is_one_short = body().all(|body| body.cells.len() > row.cells.len()) && 2 * longer > body().count();
    if is_one_short && !header[0].is_empty() && !ends_in_unnamed_lineage(head, &header) {
        header.insert(0, String::new());
    }
    (!head.is_empty()).then_some((header, row.line))
}

/// A table whose taxonomy column has no heading is also one short, but at the other end.
fn ends_in_unnamed_lineage(body: &VecDeque<GridRow>, header: &[String]) -> bool {
    headings::is_feature_id(&header[0]) && body.iter().any(|row| row.text(header.len()).contains(';'))
}

/// Tells whether a row with one cell is the header of a table of two columns. It is a title if another header
/// follows it.
fn heads_two_columns(head: &VecDeque<GridRow>, index: usize) -> bool {
    if head[index].text(0).is_empty() {
        return true;
    }
    let Some(next) = head.get(index + 1).filter(|next| next.filled() == 2) else { return false };
    let value = next.text(1);
    let is_like_the_rest = numbers::looks_numeric(value.as_bytes())
        || head.iter().skip(index + 2).any(|row| row.text(1) == value);
    is_like_the_rest && !head[index].first().starts_with('#') && !headings::is_id(next.first())
}

/// Tells whether a wide row is a comment or a title block above the real header.
fn is_preamble(head: &VecDeque<GridRow>, index: usize, next: usize) -> bool {
    let row = &head[index];
    let following = &head[next];
    if headings::is_id(row.first()) {
        return false;
    }
    let has_numbers = |row: &GridRow| row.cells.iter().skip(1).any(numbers::looks_numeric);
    let starts_table = headings::is_id(following.first())
        || (following.text(0).is_empty() && !row.text(0).is_empty())
        || (!has_numbers(following) && head.get(next + 1).is_some_and(has_numbers));
    let is_comment = row.first().starts_with('#') && !row.first().starts_with("#CLASS");
    let is_set_apart =
        following.line > row.line + 1 && head.get(next + 1).is_some_and(|row| row.line == following.line + 1);
    let is_narrower = row.span() + 1 < following.span()
        || (row.span() < following.span() && headings::is_id(following.first()));
    (starts_table && (is_comment || is_set_apart || is_narrower))
        || (is_comment && following.first().starts_with("# "))
}
