//! A phylogeny whose tips are features.

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Node {
    /// None for the root.
    pub parent: Option<usize>,
    /// Of the branch above it.
    pub length: f64,
    pub name: String,
}

/// Every node comes after its parent, and a node's first child directly after it.
#[derive(Debug, Clone, PartialEq)]
pub struct Tree(Vec<Node>);

impl Tree {
    pub fn new(nodes: Vec<Node>) -> Self {
        Self(nodes)
    }

    pub fn nodes(&self) -> &[Node] {
        &self.0
    }

    pub fn tips(&self) -> impl Iterator<Item = &str> {
        self.tip_indices().map(|index| self.0[index].name.as_str())
    }

    pub fn tip_indices(&self) -> impl Iterator<Item = usize> {
        let is_tip = |&index: &usize| self.0.get(index + 1).is_none_or(|next| next.parent != Some(index));
        (0..self.0.len()).filter(is_tip)
    }
}
