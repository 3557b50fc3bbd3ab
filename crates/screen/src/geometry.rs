//! Rectangles and insets, in screen pixels.

use serde::{Deserialize, Serialize};

/// A rectangle, written as `[left, top, right, bottom]`. Right and bottom are exclusive.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "[i32; 4]", into = "[i32; 4]")]
pub struct Rect {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl Rect {
    /// Returns the width, which is zero when the edges are inverted.
    pub fn width(self) -> i32 {
        self.right.saturating_sub(self.left).max(0)
    }

    /// Returns the height, which is zero when the edges are inverted.
    pub fn height(self) -> i32 {
        self.bottom.saturating_sub(self.top).max(0)
    }

    pub fn area(self) -> i64 {
        i64::from(self.width()) * i64::from(self.height())
    }

    pub fn is_empty(self) -> bool {
        self.area() == 0
    }

    pub fn center(self) -> (f32, f32) {
        (self.left as f32 + self.width() as f32 / 2.0, self.top as f32 + self.height() as f32 / 2.0)
    }

    pub fn contains(self, x: f32, y: f32) -> bool {
        (self.left as f32..self.right as f32).contains(&x) && (self.top as f32..self.bottom as f32).contains(&y)
    }

    pub fn intersection(self, other: Self) -> Option<Self> {
        let shared = Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        };
        (!shared.is_empty()).then_some(shared)
    }

    pub fn inset(self, by: Insets) -> Self {
        Self {
            left: self.left.saturating_add(by.left),
            top: self.top.saturating_add(by.top),
            right: self.right.saturating_sub(by.right),
            bottom: self.bottom.saturating_sub(by.bottom),
        }
    }
}

impl From<[i32; 4]> for Rect {
    fn from([left, top, right, bottom]: [i32; 4]) -> Self {
        Self { left, top, right, bottom }
    }
}

impl From<Rect> for [i32; 4] {
    fn from(rect: Rect) -> Self {
        [rect.left, rect.top, rect.right, rect.bottom]
    }
}

/// How far something reaches in from each edge. Written as `[left, top, right, bottom]`.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "[i32; 4]", into = "[i32; 4]")]
pub struct Insets {
    pub left: i32,
    pub top: i32,
    pub right: i32,
    pub bottom: i32,
}

impl From<[i32; 4]> for Insets {
    fn from([left, top, right, bottom]: [i32; 4]) -> Self {
        Self { left, top, right, bottom }
    }
}

impl From<Insets> for [i32; 4] {
    fn from(insets: Insets) -> Self {
        [insets.left, insets.top, insets.right, insets.bottom]
    }
}
