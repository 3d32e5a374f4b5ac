//! Seeded random streams. Each derives from the seed and a key, never from a worker, so results do not depend on
//! the number of threads.
//!
//! A sample's key is its position among the sorted IDs. That reveals nothing about the ID, and stays the same when
//! a shared file replaces the IDs.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

/// A generator whose output is the same on every platform.
pub type Stream = Xoshiro256PlusPlus;

/// What a stream is for, so that two uses of one seed never share draws.
#[derive(Clone, Copy)]
pub enum Purpose {
    Rarefy = 1,
    Shuffle = 2,
    Example = 3,
    Subjects = 4,
    Bootstrap = 5,
    Instances = 6,
    Subsets = 7,
    Simulation = 8,
    Power = 9,
    Permutations = 10,
    Axes = 11,
    Lessons = 12,
}

pub fn stream(seed: u32, purpose: Purpose, key: u64) -> Stream {
    let origin = (u64::from(seed) << 8 | purpose as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    Stream::seed_from_u64(origin ^ key)
}

/// Hashes a name into a key for [`stream`], with 64-bit FNV-1a.
pub fn key_of(name: &str) -> u64 {
    name.bytes()
        .fold(0xCBF2_9CE4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3))
}

/// Draws a seed from the operating system or the browser.
///
/// # Errors
/// Fails if the system has no source of randomness.
pub fn fresh_seed() -> Result<u32, getrandom::Error> {
    getrandom::u32()
}
