//! Decides what is left out of a comparison: what `--ignore` names, and the files of Android's and Google's libraries.

use retake_privacy::HIDDEN;
use retake_recording::streams::Ignored;
use retake_recording::{Node, NodeRef, Rect, Tree};

/// Returns whether the node lies in an ignored view, or has its middle in an ignored region.
pub(crate) fn is_ignored_view(tree: &Tree, at: NodeRef, ignored: &[Ignored]) -> bool {
    ignored.iter().any(|one| match one {
        Ignored::View(name) => {
            tree.lineage(at).any(|outer| [tree[outer].id(), tree[outer].tag.as_deref()].contains(&Some(name)))
        }
        Ignored::Region(edges) => {
            let (x, y) = tree[at].bounds.center();
            region(tree, *edges).contains(x, y)
        }
        Ignored::Key(_) => false,
    })
}

/// Returns the parts of the display whose pixels are left out.
pub(crate) fn ignored_areas(tree: &Tree, ignored: &[Ignored]) -> Vec<Rect> {
    let regions = ignored
        .iter()
        .filter_map(|one| if let Ignored::Region(edges) = one { Some(region(tree, *edges)) } else { None });
    let views = tree.nodes().filter(|&(at, _)| tree.is_leaf(at) || tree[at].id().is_some() || tree[at].tag.is_some());
    views.filter(|&(at, _)| is_ignored_view(tree, at, ignored)).map(|(_, node)| node.bounds).chain(regions).collect()
}

/// Returns whether a key is ignored. It is a preference's `file/key`, or the name of something that is watched.
pub(crate) fn is_ignored_key(key: &str, ignored: &[Ignored]) -> bool {
    let is_named = |name: &str| key == name || key.strip_suffix(name).is_some_and(|start| start.ends_with(['/', ':']));
    ignored.iter().any(|one| matches!(one, Ignored::Key(name) if is_named(name)))
}

/// Returns whether an output's text contains an ignored key.
pub(crate) fn is_ignored_text(text: &str, ignored: &[Ignored]) -> bool {
    ignored.iter().any(|one| matches!(one, Ignored::Key(name) if text.contains(name)))
}

/// Returns whether the file belongs to one of Android's or Google's libraries, which keep ids and times of the build.
pub(crate) fn is_of_a_library(file: &str, package: &str) -> bool {
    const STARTS: [&str; 7] = [
        "com.google.",
        "androidx.",
        "android.",
        "google_",
        "profileInstalled",
        "profileinstaller_",
        "PersistedInstallation",
    ];
    let file = file.trim_start_matches('.');
    STARTS.iter().any(|start| file.starts_with(start)) && !file.starts_with(package)
}

/// Returns whether the node shows a secret or a credential, which a frame has covered.
pub(crate) fn is_private(node: &Node) -> bool {
    node.password || node.text.iter().any(|text| text.contains("${") || text.contains(HIDDEN))
}

fn region(tree: &Tree, percents: [u8; 4]) -> Rect {
    let sizes = [tree.width, tree.height];
    let edge = |index: usize| (i64::from(sizes[index % 2]) * i64::from(percents[index]) / 100) as i32;
    std::array::from_fn::<_, 4, _>(edge).into()
}
