//! Adapts a recorded step to another screen: where to touch, how far to drag, and which moves reveal a hidden target.
//!
//! Everything here is a pure function from trees to moves. The replay engine performs the moves.

pub mod aim;
pub mod arrival;
pub mod finger;
pub mod gesture;
pub mod patterns;
pub mod scroll;
