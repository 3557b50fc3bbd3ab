//! A part's key changes whenever its jar does, and seldom otherwise.

use std::collections::HashMap;
use std::io::Cursor;

use retake_dex::{Dex, access};
use retake_dex2jvm::{Redirects, in_parts};

use crate::toolchain::smali;

fn parts(files: &[&[u8]]) -> Vec<(String, Vec<u8>)> {
    let translate = |part: retake_dex2jvm::Part| {
        let mut jar = Cursor::new(Vec::new());
        part.translate(&mut jar).unwrap();
        (part.key, jar.into_inner())
    };
    in_parts(files, &Redirects::default(), translate).unwrap()
}

/// Every class in a file of its own, so that all that they know of each other crosses files.
fn scattered(whole: &[u8]) -> Vec<Vec<u8>> {
    let dex = Dex::parse(whole).unwrap().remove(0);
    let alone = |class: &retake_dex::Class| Dex { classes: vec![class.clone()], ..dex.clone() }.write().unwrap();
    dex.classes.iter().flat_map(alone).collect()
}

fn edited(file: &[u8], edit: impl FnOnce(&mut retake_dex::Class)) -> Vec<u8> {
    let mut dex = Dex::parse(file).unwrap().remove(0);
    edit(&mut dex.classes[0]);
    dex.write().unwrap().remove(0)
}

#[test]
fn equal_keys_mean_equal_jars_whatever_happens_to_another_file() {
    let edits: [fn(&mut retake_dex::Class); 6] = [
        |class| class.access ^= access::PUBLIC,
        |class| class.access ^= access::INTERFACE,
        |class| class.methods.clear(),
        |class| class.fields.clear(),
        |class| class.annotations.clear(),
        |class| class.methods.iter_mut().for_each(|method| method.access ^= access::PROTECTED),
    ];
    let files = scattered(&smali("crates/dex2jvm/tests/smali"));
    let files: Vec<_> = files.iter().map(Vec::as_slice).collect();
    let first = parts(&files);
    let mut known: HashMap<_, _> = first.iter().cloned().collect();
    let (mut reused, mut reached, mut others) = (0, 0, 0);
    for (index, file) in files.iter().enumerate().filter(|(_, file)| file.len() < 20_000) {
        for edit in edits {
            let (mut build, changed) = (files.clone(), edited(file, edit));
            build[index] = &changed;
            for (at, (key, jar)) in parts(&build).into_iter().enumerate().filter(|(at, _)| *at != index) {
                others += 1;
                reused += usize::from(key == first[at].0);
                reached += usize::from(jar != first[at].1);
                assert!(*known.entry(key).or_insert_with(|| jar.clone()) == jar, "file {at}, after an edit of {index}");
            }
        }
    }
    assert!(reached > 10 && reused * 10 > others * 8, "of {others}, {reached} changed and {reused} were reused");
}

#[test]
fn a_class_comes_from_the_first_file_that_has_it() {
    let file = scattered(&smali("crates/dex2jvm/tests/smali")).remove(0);
    let [first, second] = parts(&[&file, &file]).try_into().unwrap();
    let count = |jar: &[u8]| zip::ZipArchive::new(Cursor::new(jar)).unwrap().len();
    assert_eq!((count(&first.1), count(&second.1)), (1, 0));
    assert_ne!(first.0, second.0);
}
