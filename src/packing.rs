//! Values as bytes, for passing between the workers of one running program. Nothing that is saved uses this form.

use serde::Serialize;
use serde::de::DeserializeOwned;

/// # Panics
/// Panics if the type cannot be packed, which is a fault in the program.
pub fn pack(value: &impl Serialize) -> Vec<u8> {
    postcard::to_stdvec(value).expect("every type that crosses between workers can be packed")
}

/// # Panics
/// Panics unless [`pack`] made the bytes from the same type.
pub fn unpack<T: DeserializeOwned>(bytes: &[u8]) -> T {
    postcard::from_bytes(bytes).expect("bytes are unpacked as the type that they were packed from")
}
