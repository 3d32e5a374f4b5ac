//! Newick trees. Labels are kept as written: an underscore stays one, as it does in feature tables.

use super::decoded::Text;
use super::part::{Content, InputFile, Item};
use super::{ReadError, limits};
use crate::study::{Node, Tree};

pub fn open(input: &InputFile, start: &[u8], text: &mut Text) -> Option<Result<Vec<Item>, ReadError>> {
    let start = start.trim_ascii_start();
    let is_tree = start.starts_with(b"[&") || (start.starts_with(b"(") && !start.contains(&b'\t'));
    is_tree.then(|| {
        let text = String::from_utf8(input.hold(text)?).expect("the file was decoded");
        let tree = parse(&text)?;
        input.allowance.tree_nodes.add(tree.nodes().len() as u64)?;
        input.allowance.add_text(0, tree.nodes().iter().map(|node| node.name.len()).sum())?;
        Ok(vec![Item::new("Newick", Content::Tree(tree))])
    })
}

/// Reads the first tree in the text. It does not recurse, so a very deep tree cannot overflow the stack.
pub fn parse(text: &str) -> Result<Tree, ReadError> {
    let mut nodes = vec![Node::default()];
    let mut current = 0;
    let mut depth = 0_u64;
    let mut rest = text;
    loop {
        rest = rest.trim_start();
        let at = text.len() - rest.len() + 1;
        let fault = |problem: &str| ReadError::damaged("Newick tree", format!("{problem} at byte {at}"));
        let Some(next) = rest.chars().next().filter(|&next| next != ';') else {
            return if depth == 0 { Ok(Tree::new(nodes)) } else { Err(fault("a bracket is still open")) };
        };
        let after = &rest[next.len_utf8()..];
        rest = match next {
            '(' | ',' => {
                let is_fresh = current == nodes.len() - 1 && nodes[current].name.is_empty();
                let parent = if next == ',' { nodes[current].parent } else { is_fresh.then_some(current) };
                nodes.push(Node {
                    parent: Some(parent.ok_or_else(|| fault(&format!("“{next}” is out of place")))?),
                    ..Node::default()
                });
                current = nodes.len() - 1;
                depth += u64::from(next == '(');
                limits::TREE_DEPTH.check(depth)?;
                limits::TREE_NODES.check(nodes.len())?;
                after
            }
            ')' => {
                current =
                    nodes[current].parent.ok_or_else(|| fault("a bracket closes that was never opened"))?;
                depth -= 1;
                after
            }
            '[' => after.split_once(']').ok_or_else(|| fault("a comment is never closed"))?.1,
            '\'' => {
                let (label, after) =
                    quoted(after).ok_or_else(|| fault("a quotation mark is never closed"))?;
                nodes[current].name = label;
                after
            }
            ':' => {
                let (length, after) = word(after);
                let parsed = if length.is_empty() {
                    Some(0.0)
                } else {
                    length.parse().ok().filter(|length: &f64| length.is_finite())
                };
                nodes[current].length = parsed.ok_or_else(|| fault("a branch length is not a number"))?;
                after
            }
            _ => {
                let (label, after) = word(rest);
                label.clone_into(&mut nodes[current].name);
                after
            }
        };
    }
}

/// Splits off the text before the next piece of Newick punctuation.
fn word(text: &str) -> (&str, &str) {
    let (word, rest) = text.split_at(text.find(['(', ')', ',', ':', ';', '[']).unwrap_or(text.len()));
    (word.trim(), rest)
}

/// Splits off a label up to its closing quote. Two quotes in a row stand for one.
fn quoted(mut text: &str) -> Option<(String, &str)> {
    let mut label = String::new();
    loop {
        let (piece, rest) = text.split_once('\'')?;
        label += piece;
        let Some(more) = rest.strip_prefix('\'') else { return Some((label, rest)) };
        label.push('\'');
        text = more;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_lengths_and_comments_are_read() {
        let tree = parse("[&R] ((OTU_1:0.5,'it''s (b)':1e-1)0.99[x]:2,\n c d)root;").unwrap();
        assert_eq!(tree.tips().collect::<Vec<_>>(), ["OTU_1", "it's (b)", "c d"]);
        assert_eq!(
            tree.nodes().iter().map(|node| node.length).collect::<Vec<_>>(),
            [0.0, 2.0, 0.5, 0.1, 0.0]
        );
    }

    #[test]
    fn broken_and_endless_trees_are_refused() {
        for text in
            ["((a,b);", "(a,b));", "(a:x,b);", "(a,'b);", "(a,b),c;", "(a,b)(c);", &"(".repeat(200_000)]
        {
            assert!(parse(text).is_err(), "{text:.20}");
        }
        let ladder = format!("{}a{};", "(".repeat(50_000), ",b)".repeat(50_000));
        assert_eq!(parse(&ladder).unwrap().tips().count(), 50_001);
    }
}
