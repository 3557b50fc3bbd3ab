//! Measures how alike groups of views are in what they say, as the cosine of their TF-IDF vectors.

use std::collections::{BTreeMap, HashMap};

use retake_recording::{NodeRef, Tree};

const STOP_WORDS: [&str; 12] = ["a", "an", "and", "for", "id", "in", "is", "of", "on", "the", "to", "view"];
/// How many words of one text are counted. A long text would otherwise outweigh all else in its segment.
const WORDS_OF_A_TEXT: usize = 16;

/// The words of a group of views, each with how often it occurs.
#[derive(Default)]
pub(super) struct BagOfWords(BTreeMap<String, u32>);

impl BagOfWords {
    /// Counts the words of these nodes. String resources and ids count too, since they stay the same in another
    /// language.
    pub fn of(tree: &Tree, nodes: impl Iterator<Item = NodeRef>) -> Self {
        let mut bag = Self::default();
        for node in nodes.map(|at| &tree[at]) {
            let label = node.strings.first().map(String::as_str).or(node.label());
            let names = [label, node.id(), node.tag.as_deref(), node.menu_item.as_deref(), Some(node.role.noun())];
            for word in names.into_iter().flatten().flat_map(words) {
                *bag.0.entry(word).or_default() += 1;
            }
        }
        bag
    }
}

fn words(text: &str) -> impl Iterator<Item = String> {
    let words = text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_lowercase);
    words.filter(|word| !STOP_WORDS.contains(&word.as_str())).take(WORDS_OF_A_TEXT)
}

/// Returns the similarity, from 0 to 1, of each of `rows` to each of `columns`.
pub(super) fn similarities(rows: &[BagOfWords], columns: &[BagOfWords]) -> Vec<Vec<f32>> {
    let mut bags_with: HashMap<&str, u32> = HashMap::new();
    for word in rows.iter().chain(columns).flat_map(|bag| bag.0.keys()) {
        *bags_with.entry(word).or_default() += 1;
    }
    let all = (rows.len() + columns.len()) as f32;
    let unit_vector = |bag: &BagOfWords| -> Vec<f32> {
        let weight = |(word, &count): (&String, &u32)| {
            (1.0 + (count as f32).ln()) * (1.0 + all / bags_with[word.as_str()] as f32).ln()
        };
        let weights: Vec<f32> = bag.0.iter().map(weight).collect();
        let length = weights.iter().map(|weight| weight * weight).sum::<f32>().sqrt();
        weights.into_iter().map(|weight| weight / length).collect()
    };
    let mut postings: HashMap<&str, Vec<(usize, f32)>> = HashMap::new();
    for (column, bag) in columns.iter().enumerate() {
        for (word, weight) in bag.0.keys().zip(unit_vector(bag)) {
            postings.entry(word).or_default().push((column, weight));
        }
    }
    let cosines = |bag: &BagOfWords| {
        let mut cosines = vec![0.0; columns.len()];
        for (word, weight) in bag.0.keys().zip(unit_vector(bag)) {
            for &(column, other) in postings.get(word.as_str()).into_iter().flatten() {
                cosines[column] += weight * other;
            }
        }
        cosines
    };
    rows.iter().map(cosines).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn bag(text: &str) -> BagOfWords {
        BagOfWords(words(text).map(|word| (word, 1)).collect())
    }

    #[test]
    fn a_rare_word_counts_for_more_than_a_common_one() {
        let found =
            similarities(&[bag("Save the draft")], &["Open draft", "Save file", "Save as", "draft, save"].map(bag));
        let [rare, common, _, equal] = found[0][..] else { panic!() };
        assert!(rare > common && (equal - 1.0).abs() < 1e-5, "{found:?}");
        assert_eq!(similarities(&[bag("")], &[bag("Save")]), [[0.0]]);
    }
}
