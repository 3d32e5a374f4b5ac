//! Finding the header below titles and comments.

use std::collections::VecDeque;

use super::{Row, commonest, headings, numbers};

/// Removes the header and all above it. Returns its cells, aligned with the rows below, and its line.
pub fn take(head: &mut VecDeque<Row>) -> Option<(Vec<String>, u64)> {
    // Excel's hint at the delimiter.
    head.retain(|row| !(row.line == 1 && row.first().starts_with("sep=")));
    let filled: Vec<usize> = head.iter().map(Row::filled).collect();
    let usual = commonest(filled.iter().copied().filter(|&cells| cells > 1));
    let is_wide = |index: usize| match filled[index] {
        1 => usual == 2 && heads_two_columns(head, index),
        cells => 2 * cells > usual,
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
fn ends_in_unnamed_lineage(body: &VecDeque<Row>, header: &[String]) -> bool {
    headings::is_feature_id(&header[0]) && body.iter().any(|row| row.text(header.len()).contains(';'))
}

/// Over two columns, one cell is a title unless no other header follows it.
fn heads_two_columns(head: &VecDeque<Row>, index: usize) -> bool {
    if head[index].text(0).is_empty() {
        return true;
    }
    let Some(next) = head.get(index + 1).filter(|next| next.filled() == 2) else { return false };
    let value = next.text(1);
    let is_like_the_rest = numbers::looks_numeric(value.as_bytes())
        || head.iter().skip(index + 2).any(|row| row.text(1) == value);
    is_like_the_rest && !head[index].first().starts_with('#') && !headings::is_id(next.first())
}

/// Whether a wide row is a comment or a title block above the real header.
fn is_preamble(head: &VecDeque<Row>, index: usize, next: usize) -> bool {
    let row = &head[index];
    let following = &head[next];
    if headings::is_id(row.first()) {
        return false;
    }
    let has_numbers = |row: &Row| row.cells.iter().skip(1).any(numbers::looks_numeric);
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
