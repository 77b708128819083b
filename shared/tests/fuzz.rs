//! Mangled input for each of our parsers: any result will do, but a panic, a hang or a huge
//! allocation will not. `FUZZ_ROUNDS` and `FUZZ_SEED` make a longer or another run.

use std::{collections::HashMap, sync::Arc};

use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_xoshiro::Xoshiro256PlusPlus;
use safetensors::{SafeTensors, tensor::TensorView};
use shared::{
    Model,
    collection::{Builder, Criterion, Grouper, Report, SearchOptions},
    model_file::ModelFile,
    table::{PairReader, Questions},
};
use xxhash_rust::xxh3::xxh3_64;

type Random = Xoshiro256PlusPlus;

const FULL: &[u8] = include_bytes!("fixtures/formats/full-1.safetensors");
const ARTICLE: &[u8] = include_bytes!("fixtures/formats/article-1.safetensors");
const INDEX: &[u8] = include_bytes!("fixtures/formats/faq-1.index");
const TEXTS: [(&str, &str); 6] = [
    (
        "a.csv",
        "Our FAQ\nid,subject,body\n1,\"[Bug]: Why, é?\",\"Hi,\n### Steps\nit's $5k.\nThanks\nA\"\n2,Re: 語 - b,\n",
    ),
    ("a.tsv", "question1\tquestion2\tlabel\nWhy \"a\t\"b\"\t1\nc\nd\te\t0\n"),
    ("", "1;Why is it so?\n2;How is it done?\n"),
    ("a.json", "{\"items\":[{\"title\":\"Why?\",\"n\":[1]},\"How?\"]}\n{\"text\":\"a\"}"),
    ("a.md", "# Why? {#a}\n<details><summary>How &amp; *when*?</summary>\n```\n# b\n```\n"),
    ("a.html", "<h2 id=a>Why?<a href=#a>¶</a></h2><nav><svg/></nav><dt>How?<dd>So"),
];

fn rounds(run: impl Fn(&mut Random)) {
    let setting =
        |name: &str, default| std::env::var(name).map_or(default, |value| value.parse().unwrap());
    let random = &mut Random::seed_from_u64(setting("FUZZ_SEED", 1));
    (0..setting("FUZZ_ROUNDS", 300)).for_each(|_| run(random));
}

fn mangle(bytes: &[u8], random: &mut Random) -> Vec<u8> {
    let pieces = [
        "\"",
        "\n",
        "\r",
        ",",
        "\t",
        "[",
        "]",
        "{",
        ": ",
        "<",
        "#",
        "é",
        "0",
        "9999999999",
        "-1",
        " ",
        "?",
    ];
    let mut bytes = bytes.to_vec();
    for _ in 0..random.random_range(1..5) {
        let start = random.random_range(0..=bytes.len());
        let end = (start + random.random_range(0..12)).min(bytes.len());
        let new = match random.random_range(0..6) {
            0 => Vec::new(),
            1 => (start..end).map(|_| random.random()).collect(),
            2 => bytes[start..end].repeat(3),
            _ => pieces.choose(random).unwrap().as_bytes().into(),
        };
        bytes.splice(start..end, new);
    }
    bytes
}

/// Changes one tensor's bytes or shape. The checksum is left for the caller to mend, so that what
/// lies behind it is reached.
fn with_changed_tensor(file: &[u8], random: &mut Random) -> (Vec<u8>, u64) {
    let (metadata, tensors) =
        (SafeTensors::read_metadata(file).unwrap().1, SafeTensors::deserialize(file).unwrap());
    let mut views = tensors.tensors();
    views.sort_by(|a, b| a.0.cmp(&b.0));
    let place = random.random_range(0..views.len());
    let old = views[place].1.clone();
    let (size, mut shape, mut bytes) =
        (old.dtype().bitsize() / 8, old.shape().to_vec(), old.data().to_vec());
    match random.random_range(0..4) {
        0 => shape.reverse(),
        1 => *shape.last_mut().unwrap() = random.random_range(0..2 * shape.last().unwrap() + 2),
        2 => bytes.fill(*[0, 0x7f, 0xfe, b'\n'].choose(random).unwrap()),
        _ => {
            bytes = mangle(&bytes, random);
            if shape.len() == 1 {
                shape[0] = bytes.len() / size;
            }
        }
    }
    bytes.resize(size * shape.iter().product::<usize>(), 1);
    views[place].1 = TensorView::new(old.dtype(), shape, &bytes).unwrap();
    let change = xxh3_64(&bytes).wrapping_sub(xxh3_64(old.data()));
    let metadata: HashMap<_, _> = metadata.metadata().clone().unwrap();
    (safetensors::serialize(views, Some(metadata)).unwrap(), change)
}

fn with_sound_checksum((mut file, change): (Vec<u8>, u64)) -> Vec<u8> {
    let key = br#"checksum\":\""#;
    let at = file.windows(key.len()).position(|window| window == key).unwrap() + key.len();
    let old = u64::from_str_radix(std::str::from_utf8(&file[at..at + 16]).unwrap(), 16).unwrap();
    file[at..at + 16].copy_from_slice(format!("{:016x}", old.wrapping_add(change)).as_bytes());
    file
}

fn use_as_collection(model: &Arc<Model>, name: &str, file: &[u8]) -> bool {
    let mut questions = Questions::default();
    let is_read = questions.add(name, file, &Default::default()).is_ok();
    let collection = Builder::new(model.clone(), questions).finish();
    for found in
        collection.search("why is ice slippery", SearchOptions { top: 3, all: true }).unwrap()
    {
        assert!((0.0..=1.0).contains(&found.probability));
    }
    let groups = Grouper::default().groups(&collection, Criterion::default());
    let report = Report { groups: &groups, criterion: Criterion::default(), against: None };
    collection.write_groups(&report, &mut Vec::new(), Default::default()).unwrap();
    collection.to_index().unwrap();
    is_read
}

#[test]
fn models() {
    let loaded = std::cell::Cell::new(0);
    rounds(|random| {
        for file in [FULL, ARTICLE] {
            for bytes in
                [mangle(file, random), with_sound_checksum(with_changed_tensor(file, random))]
            {
                let Ok(model) = Model::from_bytes(&bytes) else { continue };
                let answer = model.compare("Why is ice slippery?", "zzqx 語 is the snow").unwrap();
                assert!((0.0..=1.0).contains(&answer.probability), "{answer:?}");
                ModelFile::parse(&bytes).unwrap().weights().unwrap();
                loaded.set(loaded.get() + 1);
            }
        }
    });
    assert!(loaded.get() > 0, "nothing got past the checksum");
}

#[test]
fn indexes() {
    let (model, opened) = (Model::from_bytes(FULL).unwrap().into(), std::cell::Cell::new(0));
    rounds(|random| {
        use_as_collection(&model, "a.index", &mangle(INDEX, random));
        let changed = with_sound_checksum(with_changed_tensor(INDEX, random));
        opened.set(opened.get() + usize::from(use_as_collection(&model, "a.index", &changed)));
    });
    assert!(opened.get() > 0, "nothing got past the checksum");
}

#[test]
fn tables() {
    let model = Model::from_bytes(FULL).unwrap().into();
    let workbook = [("a.xlsx", &include_bytes!("fixtures/workbook.xlsx")[..])];
    rounds(|random| {
        for (name, file) in
            TEXTS.map(|(name, text)| (name, text.as_bytes())).into_iter().chain(workbook)
        {
            let file = mangle(file, random);
            use_as_collection(&model, name, &file);
            if let Ok(mut pairs) = PairReader::new(&file[..], &Default::default()) {
                while let Ok(Some(row)) = pairs.next_row() {
                    assert_eq!(row.cells.len(), pairs.header().len());
                }
            }
        }
    });
}
