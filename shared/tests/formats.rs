//! Files in each released format, which every later release must open whole. They are never remade:
//! a new format adds its own beside them, with the answers that its release gave.

use shared::{
    Model, SHIPPED_MODEL,
    collection::{Builder, SearchOptions},
    kernels::Inputs,
    model_file::ModelFile,
    table::Questions,
};

const FULL: &[u8] = include_bytes!("fixtures/formats/full-1.safetensors");

#[test]
fn models_give_the_answers_that_they_gave_when_they_were_saved() {
    let article = include_bytes!("fixtures/formats/article-1.safetensors");
    let second = include_bytes!("fixtures/formats/full-2.safetensors");
    for (file, probability, epochs) in [
        (FULL, 0.587106635922296, 20),
        (&article[..], 0.9723512259061536, 20),
        (&second[..], 0.5605880997117647, 20),
    ] {
        // Every layer's inputs were rounded finely then, and most are rounded coarsely now.
        for (rounding, tolerance) in [(Inputs::Fine, 1e-4), (Inputs::Coarse, 0.005)] {
            let mut file = ModelFile::parse(file).unwrap();
            file.coarse = rounding;
            let model = Model::from_file(file).unwrap();
            let found = model.compare("Why is ice slippery?", "What makes ice slick?").unwrap();
            assert!((found.probability - probability).abs() < tolerance, "{}", found.probability);
            assert_eq!(model.card().history.len(), epochs);
        }
    }
}

#[test]
fn an_index_opens_with_its_own_model_and_with_another() {
    for (model, notices) in [(FULL, 0), (SHIPPED_MODEL, 1)] {
        let mut questions = Questions::default();
        questions
            .add("faq", &include_bytes!("fixtures/formats/faq-1.index")[..], &Default::default())
            .unwrap();
        let faq = Builder::new(Model::from_bytes(model).unwrap().into(), questions).finish();
        assert_eq!((faq.questions().len(), faq.questions().notices.len()), (3, notices));
        let row = faq
            .questions()
            .row(faq.search("why is ice slippery", SearchOptions::default()).unwrap()[0].row);
        assert_eq!([&row.id(), row.url(), row.cell(3)], ["ice", "/faq#ice", "It has a wet skin."]);
    }
}
