//! Reads and writes dex files.
//!
//! [`Dex::parse`] checks a file and gives a model that borrows its strings and code from the input. Input is taken
//! to be hostile: nothing panics, and the model's size is bounded by a multiple of the file's.
//!
//! The model can be edited freely: its pools need no order, and may hold duplicates and unused entries. [`Dex::write`]
//! sorts that out, and [`Assembler`] and [`Code::rewrite`] make code.

mod assemble;
mod cursor;
pub mod debug;
pub mod descriptor;
mod edit;
mod encode;
mod error;
mod instruction;
mod memo;
mod model;
pub mod mutf8;
pub mod opcode;
mod read;
mod write;

pub use assemble::{Assembler, Label};
pub use error::{Error, Result};
pub use instruction::{Arguments, ArrayData, Instruction, Instructions, Reference};
pub use memo::Memo;
pub use model::*;
