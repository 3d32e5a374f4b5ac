//! Sorts many IDs quickly. It compares eight bytes at a time as integers, which saves following two pointers for
//! each comparison.

/// With so few texts, building keys costs more than it saves.
const MOST_COMPARED_DIRECTLY: usize = 4;
/// Texts that agree for this many bytes are compared directly, which bounds the recursion.
const LONGEST_SHARED_PREFIX: usize = 512;

/// Sorts indices by their texts, and equal texts by index. Returns the length of each run of equal texts.
pub fn sort_by_text(indices: &mut [usize], texts: &[String]) -> Vec<usize> {
    let mut keyed: Vec<(u64, usize)> = indices.iter().map(|&index| (0, index)).collect();
    let mut runs = Vec::with_capacity(indices.len());
    sort_from(0, &mut keyed, texts, &mut runs);
    indices.iter_mut().zip(keyed).for_each(|(index, (_, sorted))| *index = sorted);
    runs
}

/// Sorts texts that agree up to `depth` by their next eight bytes, and then each tie likewise.
fn sort_from(depth: usize, keyed: &mut [(u64, usize)], texts: &[String], runs: &mut Vec<usize>) {
    if keyed.len() <= MOST_COMPARED_DIRECTLY || depth >= LONGEST_SHARED_PREFIX {
        keyed.sort_unstable_by_key(|&(_, index)| (&texts[index], index));
        return runs.extend(keyed.chunk_by(|a, b| texts[a.1] == texts[b.1]).map(<[_]>::len));
    }
    for (key, index) in keyed.iter_mut() {
        let rest = texts[*index].as_bytes().get(depth..).unwrap_or_default();
        let padded = || std::array::from_fn(|byte| rest.get(byte).copied().unwrap_or(0));
        *key = u64::from_be_bytes(rest.first_chunk().copied().unwrap_or_else(padded));
    }
    keyed.sort_unstable_by_key(|&(key, _)| key);
    for tie in keyed.chunk_by_mut(|a, b| a.0 == b.0) {
        match tie {
            [_] => runs.push(1),
            // A key of zero means that the texts have ended, so further keys would not separate them.
            [(0, _), ..] => sort_from(LONGEST_SHARED_PREFIX, tie, texts, runs),
            _ => sort_from(depth + 8, tie, texts, runs),
        }
    }
}
