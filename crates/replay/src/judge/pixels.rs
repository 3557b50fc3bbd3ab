//! For a view that draws itself, frames are the only witness.

use retake_device::Frame;
use retake_recording::Rect;

pub(crate) fn differs_within(a: &Frame, b: &Frame, area: Rect) -> bool {
    if (a.width(), a.height()) != (b.width(), b.height()) {
        return true;
    }
    let Some(area) = area.intersection([0, 0, a.width() as i32, a.height() as i32].into()) else { return false };
    (area.top..area.bottom).any(|y| {
        let start = (y as usize * a.width() as usize + area.left as usize) * 4;
        let row = start..start + area.width() as usize * 4;
        a.rgba()[row.clone()] != b.rgba()[row]
    })
}
