//! Carries a recorded step over to another screen: where to touch, how far to drag, and which moves bring a target out.
//!
//! All of it maps trees to moves. Making the moves is the replay's job.

pub mod aim;
pub mod arrival;
pub mod finger;
pub mod gesture;
pub mod patterns;
pub mod scroll;
