//! A tree's branches, as features of their own.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use crate::prepare::Feature;
use crate::study::{Sparse, Tree};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Phylogeny {
    /// Each node's parent, which comes before it, and the length of the branch to it.
    nodes: Vec<(Option<usize>, f64)>,
    /// For each feature, its tip.
    pub tips: Vec<Option<usize>>,
}

impl Phylogeny {
    /// Gives None if no feature is a tip.
    pub fn new(tree: &Tree, features: &[Feature]) -> Option<Self> {
        let named: HashMap<&str, usize> =
            tree.tip_indices().map(|tip| (tree.nodes()[tip].name.as_str(), tip)).collect();
        let tips: Vec<_> = features.iter().map(|feature| named.get(feature.name.as_str()).copied()).collect();
        let nodes = tree.nodes().iter().map(|node| (node.parent, node.length.max(0.0))).collect();
        tips.iter().any(Option::is_some).then_some(Self { nodes, tips })
    }

    /// For each sample, the length of each branch above its features; if `weighted`, times the share under it.
    /// Shares are taken among the features that the tree has.
    pub fn branches(&self, samples: &Sparse, weighted: bool) -> Sparse {
        let mut branches = Sparse::new(self.nodes.len());
        let mut under = vec![None; self.nodes.len()];
        for sample in 0..samples.height() {
            let mut reached = Vec::new();
            let mut total = 0.0;
            for (tip, value) in samples
                .cells(sample)
                .filter_map(|(feature, value)| Some((self.tips[feature as usize]?, value)))
            {
                let mut next = Some(tip);
                while let Some(node) = next.filter(|&node| under[node].is_none()) {
                    reached.push(node);
                    under[node] = Some(if node == tip { value } else { 0.0 });
                    next = self.nodes[node].0;
                }
                total += value;
            }
            reached.sort_unstable();
            for &node in reached.iter().rev() {
                if let (Some(parent), Some(amount)) = (self.nodes[node].0, under[node]) {
                    under[parent] = under[parent].map(|sum| sum + amount);
                }
            }
            let mut weight =
                |node: usize| under[node].take().filter(|_| weighted).map_or(1.0, |amount| amount / total);
            branches
                .push_row(reached.into_iter().map(|node| (node as u32, self.nodes[node].1 * weight(node))));
        }
        branches
    }
}
