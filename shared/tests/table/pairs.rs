use rand::{Rng, SeedableRng, seq::IndexedRandom};
use rand_xoshiro::Xoshiro256PlusPlus;
use shared::table::{Choice, PairReader, TableError};

type Pairs = Vec<(String, String, f32)>;

fn read_with(bytes: &[u8], columns: &[&str]) -> Result<Pairs, TableError> {
    let mut reader = PairReader::new(
        bytes,
        &Choice { columns: columns.iter().map(|&name| name.into()).collect(), ..Choice::default() },
    )?;
    let mut pairs = Vec::new();
    while let Some(row) = reader.next_row()? {
        let [first, second] = row.questions().map(str::to_owned);
        pairs.push((first, second, reader.label(&row)?));
    }
    Ok(pairs)
}

fn read(text: &str) -> Pairs {
    read_with(text.as_bytes(), &[]).unwrap_or_else(|error| panic!("{error} in {text:?}"))
}

fn error(text: impl AsRef<[u8]>) -> String {
    read_with(text.as_ref(), &[]).unwrap_err().to_string()
}

const CLEAN: &str = "id,question1,question2,is_duplicate\n1,Why is it?,\"Is it, then?\",1\n2,Who is he?,Où est-il?,0\n";
const TSV_HEADER: &str = "id\tqid1\tqid2\tquestion1\tquestion2\tis_duplicate\n";

#[test]
fn files_as_people_save_them_read_like_the_clean_one() {
    let expected = read(CLEAN);
    assert_eq!(expected[0], ("Why is it?".into(), "Is it, then?".into(), 1.0));
    for variant in [
        &CLEAN.replace('\n', "\r\n"),
        &CLEAN.replace('\n', "\r"),
        &CLEAN.replace('\n', ",,\n,,,,,\n\n"),
        &format!("\u{feff}{}", CLEAN.trim_end()),
        &format!("```csv\n{CLEAN}```\n"),
        &format!("Our pairs, exported today\n\n{CLEAN}"),
        "sep=;\nIs Duplicate;Question 1;QUESTION_2\nTRUE;Why is it?;Is it, then?\n0,0;Who is he?;Où est-il?\n",
        "q1\tq2\tlabel\nWhy is it?\tIs it, then?\tyes\nq1\tq2\tlabel\nWho is he?\tOù est-il?\tno\n",
        "7,Why is it?,\"Is it, then?\",1\n7,Who is he?,Où est-il?,0\n",
    ] {
        assert_eq!(read(variant), expected, "{variant:?}");
    }
    let utf16: Vec<u8> =
        format!("\u{feff}{CLEAN}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(read_with(&utf16, &[]).unwrap(), expected);
}

#[test]
fn columns_can_be_named_or_numbered() {
    let expected = vec![("a".to_owned(), "b".to_owned(), 1.0)];
    assert_eq!(
        read_with(b"old,same one,new\na,1,b\n", &["Old", "New", "same one"]).unwrap(),
        expected
    );
    assert_eq!(read_with(b"a,1,b\n", &["1", "3", "2"]).unwrap(), expected);
    assert!(error("old,new\nWhy is it?,Who is he?\n").contains("the columns are old, new"));
}

#[test]
fn sick_ratings_become_zero_to_one() {
    let sick = "pair_ID\tsentence_A\tsentence_B\trelatedness_score\tentailment_judgment\n4\ta\tb\t4\tNEUTRAL\n";
    assert_eq!(read(sick)[0].2, 0.75);
}

#[test]
fn quora_s_tsv_quotes_and_glue_s_does_not() {
    let quora = format!("{TSV_HEADER}1\t2\t3\t\"Is \"\"x\"\"\na\tword?\"\tb\t0\n");
    assert_eq!(read(&quora)[0].0, "Is \"x\"\na\tword?");
    let glue =
        format!("{TSV_HEADER}1\t2\t3\t\"Open quote?\tb\t0\n2\t4\t5\t\"Hi\" means?\tIs it 5\"\t1\n");
    assert_eq!(
        read(&glue),
        [
            ("\"Open quote?".into(), "b".into(), 0.0),
            ("\"Hi\" means?".into(), "Is it 5\"".into(), 1.0)
        ]
    );
}

#[test]
fn stray_quotes_in_two_glue_questions_do_not_pair_up() {
    let glue = format!("{TSV_HEADER}1\t2\t3\t\"Open?\tIs it 5\"\t1\n");
    assert_eq!(read(&glue), [("\"Open?".into(), "Is it 5\"".into(), 1.0)]);
}

#[test]
fn a_tsv_row_split_by_a_line_break_is_rejoined_and_counted() {
    let text = format!("{TSV_HEADER}1\t2\t3\tFirst half\nsecond half?\tb\t1\n2\t4\t5\tc\td\t0\n");
    assert_eq!(read(&text)[0], ("First half\nsecond half?".into(), "b".into(), 1.0));
    let mut reader = PairReader::new(text.as_bytes(), &Choice::default()).unwrap();
    let lines: Vec<usize> =
        std::iter::from_fn(|| reader.next_row().unwrap()).map(|row| row.line).collect();
    assert_eq!(lines, [2, 4]);
    assert!(reader.notices()[0].contains("rejoined 1 row(s)"));
}

#[test]
fn faults_name_their_line_and_cause() {
    let cases: [(Vec<u8>, &str); 9] = [
        (format!("{CLEAN}3,a,b,c,1\n").into(), "line 4: the row has 5 fields"),
        (
            format!("{TSV_HEADER}1\t2\t3\ta\tb\n2\t4\t5\tc\td\t0\n").into(),
            "line 2: the row has 5 fields",
        ),
        (format!("{CLEAN}3,a,b,maybe\n").into(), "line 4: is_duplicate is \"maybe\""),
        ("label,q1,q2\n1,a,\"b\n0,c,d\n".into(), "line 2: a quote opens here"),
        ([CLEAN.as_bytes(), b"3,caf\xe9,b,1\n"].concat(), "line 4: this is not UTF-8"),
        (
            format!("{CLEAN}3,{},b,1\n", "a".repeat(1_000_001)).into(),
            "line 4: a question of 1000001 bytes",
        ),
        ("q1,q2,q2\n".into(), "two columns are named q2"),
        ("q1,q2\na,b\n".into(), "no is_duplicate column"),
        ("\n\n".into(), "empty"),
    ];
    for (file, expected) in cases {
        assert!(error(&file).contains(expected), "{} lacks {expected}", error(&file));
    }
}

#[test]
fn whatever_the_csv_crate_writes_is_read_back() {
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(3);
    for _ in 0..3_000 {
        let delimiter = *b",;|\t".choose(random).unwrap();
        let mut cell = || {
            (0..random.random_range(0..6))
                .map(|_| *['a', 'é', ' ', ',', ';', '"', '\n'].choose(random).unwrap())
                .collect()
        };
        let pairs: Pairs = (0..4).map(|_| (cell(), cell(), 1.0)).collect();
        let mut writer = csv::WriterBuilder::new().delimiter(delimiter).from_writer(Vec::new());
        writer.write_record(["q1", "label", "q2"]).unwrap();
        pairs
            .iter()
            .for_each(|(first, second, _)| writer.write_record([first, "1", second]).unwrap());
        assert_eq!(read(&String::from_utf8(writer.into_inner().unwrap()).unwrap()), pairs);
    }
}
