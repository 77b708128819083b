use shared::{
    Model, SHIPPED_MODEL,
    collection::{Builder, Collection, Criterion, Grouper, SearchOptions},
    model_file::ModelFile,
    table::Questions,
};

use crate::support::{MODEL, crowd, found, read};

const EXPORT: &str = "id,subject,body,email,url,answer\n\
    a1,How do I reset my password?,My PIN is 4455,ann@example.com,/faq#reset,Use the link.\n\
    a2,When will my parcel arrive?,,bob@example.com,,Soon.\n";

fn index(keep: &[&str]) -> Vec<u8> {
    let keep = Vec::from_iter(keep.iter().map(|name| name.to_string()));
    Builder::new(MODEL.clone(), read("export.csv", EXPORT).published(&keep).unwrap())
        .finish()
        .to_index()
        .unwrap()
}

fn best(collection: &Collection) -> (String, f64) {
    let found = collection
        .search("how can I reset my password", SearchOptions::default())
        .unwrap()
        .remove(0);
    let row = collection.questions().row(found.row);
    (format!("{} {} {}", row.id(), row.question(), row.url()), found.probability)
}

#[test]
fn an_index_answers_as_its_file_does_and_holds_only_what_was_asked_for() {
    let has = |index: &[u8], text: &str| String::from_utf8_lossy(index).contains(text);
    let (plain, with_more) = (index(&[]), index(&["Answer", "body"]));
    assert!(
        !["4455", "example.com", "Use the link", "export.csv"]
            .iter()
            .any(|secret| has(&plain, secret))
    );
    assert!(
        has(&with_more, "4455")
            && has(&with_more, "Use the link")
            && !has(&with_more, "example.com")
    );

    let direct = Builder::new(MODEL.clone(), read("export.csv", EXPORT)).finish();
    let opened = Builder::new(MODEL.clone(), read("faq.index", &with_more)).finish();
    assert_eq!(best(&opened), best(&direct));
    assert_eq!(opened.questions().columns(), ["id", "question", "url", "body", "answer"]);
    assert!(opened.questions().notices.is_empty());
    assert_eq!(opened.to_index().unwrap(), with_more);
}

#[test]
fn an_index_of_another_model_is_encoded_again_with_a_notice() {
    let mut file = ModelFile::parse(SHIPPED_MODEL).unwrap();
    file.card.duplicate_share = 0.25;
    let other = Model::from_bytes(&file.to_bytes().unwrap()).unwrap();
    let opened = Builder::new(other.into(), read("faq.index", index(&[]))).finish();
    assert!(
        opened.questions().notices[0]
            .starts_with("faq.index: the index was made with another model")
    );
    assert_eq!(best(&opened).0, "a1 How do I reset my password? /faq#reset");
}

#[test]
fn a_cut_changed_or_newer_index_is_refused() {
    let whole = index(&[]);
    let error = |bytes: &[u8]| {
        Questions::default().add("faq.index", bytes, &Default::default()).unwrap_err().to_string()
    };
    for length in [60, whole.len() / 2, whole.len() - 1] {
        assert!(error(&whole[..length]).contains("truncated or damaged"));
    }
    let with_edit = |from: &str, to: &str| {
        let at = whole.windows(from.len()).position(|window| window == from.as_bytes()).unwrap();
        [&whole[..at], to.as_bytes(), &whole[at + to.len()..]].concat()
    };
    assert!(error(&with_edit("parcel", "Parcel")).contains("checksum"));
    assert!(error(&with_edit(r#"format\":1"#, r#"format\":2"#)).contains("newer release"));
}

#[test]
fn a_column_that_is_not_kept_leaves_no_trace() {
    let emptied = "id,subject,body,email,url,answer\n\
        a1,How do I reset my password?,Other words,x@example.com,/faq#reset,None.\n\
        a2,When will my parcel arrive?,And more,y@example.com,,None.\n";
    let other = read("export.csv", emptied).published(&[]).unwrap();
    assert_eq!(Builder::new(MODEL.clone(), other).to_index().unwrap(), index(&[]));
}

#[test]
fn an_index_spares_the_encoding_and_its_answers_are_searched() {
    let mut builder = Builder::new(MODEL.clone(), read("faq.index", index(&["answer", "body"])));
    let packed = builder.next_order().unwrap().fill_and_pack(&MODEL);
    assert!(packed.is_empty());
    builder.supply(&packed);
    let opened = builder.finish();
    assert_eq!([found(&opened, "soon")[0], found(&opened, "4455")[0]], [1, 0]);
}

#[test]
fn orders_that_are_filled_elsewhere_give_the_same_collection() {
    let rows = || {
        Questions::of_texts(
            crowd()
                .iter()
                .zip(0..)
                .map(|(text, at)| [&**text, if at % 9 == 0 { "A body." } else { "" }]),
        )
        .unwrap()
    };
    let (mut builder, mut packed) = (Builder::new(MODEL.clone(), rows()), Vec::new());
    while let Some(order) = builder.next_order() {
        packed.push(order.fill_and_pack(&MODEL));
    }
    assert!(packed.len() > 5);
    packed.iter().for_each(|own| _ = builder.supply(own));
    assert_eq!(builder.bytes_to_encode(), 0);
    let [shared, alone] = [builder, Builder::new(MODEL.clone(), rows())].map(Builder::finish);
    assert_eq!(shared.to_index().unwrap(), alone.to_index().unwrap());
    let [found, expected] =
        [shared, alone].map(|own| Grouper::default().groups(&own, Criterion::default()));
    assert!(found == expected && found.len() > 20);
}
