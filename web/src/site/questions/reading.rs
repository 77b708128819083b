//! What was read from each file, or why it could not be, and the means to change that.

use leptos::prelude::*;
use shared::table::{Choice, Reading};

use super::{
    job::JobBar,
    slot::{Contents, Input, Opened, Slot},
};
use crate::{
    client::{Failure, Kind},
    parts::{Alert, Notices, counted},
};

/// What is known of one file: all of this if it was read, and otherwise whatever its error offered.
#[derive(Clone, Default)]
struct Known {
    sheets: Vec<String>,
    sheet: Option<String>,
    columns: Vec<String>,
    /// The question, and then its body or the pair's other question.
    taken: [Option<String>; 2],
    id: Option<String>,
    header: Option<usize>,
    was_read: bool,
}

/// The progress of opening, and its failure.
#[component]
pub fn Opening(files: Slot) -> impl IntoView {
    let slot = files;
    let cancelled = move || {
        let message = "Cancelled. The new files were not opened.".into();
        slot.failure.set(Some(Failure { message, ..Failure::default() }));
    };
    let is_waiting = move || {
        slot.wanted.read().is_some() && slot.failure.read().is_none() && !slot.job.is_running()
    };
    let failed = move || {
        let (failure, input) = (slot.failure.get()?, slot.wanted.get_untracked()?);
        let place = input.names().iter().position(|name| *name == failure.file);
        let known = match failure.kind {
            Kind::Sheet => Some(Known { sheets: failure.choices, ..Known::default() }),
            Kind::Columns | Kind::Pairs | Kind::Header | Kind::Row => {
                Some(Known { columns: failure.choices, ..Known::default() })
            }
            _ => None,
        };
        let is_pairs = input.is_pairs == Some(true);
        let way_on = match place.zip(known) {
            Some((place, known)) => {
                (kinds(slot, &input, is_pairs), menus(slot, &input, place, is_pairs, known)).into_any()
            }
            None => view! {
                <div class="buttons"><button type="button" on:click=move |_| slot.open(input.clone())>"Try again"</button></div>
            }
            .into_any(),
        };
        Some(view! { <Alert message=failure.message /> {way_on} })
    };
    view! {
        <JobBar job=slot.job on_cancel=cancelled />
        <p class="hint">{move || is_waiting().then_some("The files will open when the model has loaded.")}</p>
        {failed}
    }
}

pub fn what_was_read(slot: Slot, Opened { input, contents }: &Opened) -> AnyView {
    let (readings, notices, is_pairs) = match contents {
        Contents::Questions(_, summary) => (&summary.readings[..], &summary.notices, false),
        Contents::Pairs(pairs) => {
            (std::slice::from_ref(&pairs.tally.reading), &pairs.tally.notices, true)
        }
    };
    let file = |(place, name): (usize, String)| {
        let own: Vec<&Reading> = readings.iter().filter(|own| own.file == name).collect();
        let first = own.first()?;
        let known = Known {
            sheets: first.sheets.clone(),
            sheet: first.sheet.clone().filter(|_| own.len() == 1),
            columns: first.columns.clone(),
            taken: [Some(first.question.clone()), first.second.clone().or(first.body.clone())],
            id: first.id.clone(),
            header: first.header,
            was_read: true,
        };
        let rows = counted(own.iter().map(|reading| reading.rows).sum(), "row");
        Some(view! {
            <div role="group" aria-label=name.clone()>
                <p class="hint">{name.clone()} ": " {rows}</p>
                {menus(slot, input, place, is_pairs, known)}
            </div>
        })
    };
    view! {
        {kinds(slot, input, is_pairs)}
        {input.names().into_iter().enumerate().map(file).collect_view()}
        <Notices notices=notices.clone() />
    }
    .into_any()
}

/// A collection, or pairs.
fn kinds(slot: Slot, input: &Input, is_pairs: bool) -> Option<AnyView> {
    let mut input = input.clone();
    let is_offered = slot.takes_pairs && input.choices.len() == 1;
    let options = [("", "A collection of questions"), ("pairs", "Pairs to score")];
    let options = options.map(|(value, text)| (value.into(), text.into())).to_vec();
    let choose = move |value: String| {
        input.is_pairs = Some(!value.is_empty());
        input.choices[0].columns.clear();
        slot.open(input.clone());
    };
    let menu = menu("Read it as", options, is_pairs.into(), Box::new(choose));
    is_offered.then(|| view! { <div class="buttons">{menu}</div> }.into_any())
}

/// Each option is a value and its text.
fn menu(
    label: &'static str,
    options: Vec<(String, String)>,
    chosen: usize,
    mut choose: Box<dyn FnMut(String)>,
) -> AnyView {
    let option = |(place, (value, text)): (usize, (String, String))| {
        view! { <option value=value selected={place == chosen}>{text}</option> }
    };
    view! {
        <label class="field">
            {label}
            <select on:change=move |event| choose(event_target_value(&event))>
                {options.into_iter().enumerate().map(option).collect_view()}
            </select>
        </label>
    }
    .into_any()
}

/// What a `Choice` calls the one at `place`: its name, unless that could mean another.
fn reference(names: &[String], place: usize) -> String {
    let name = &names[place];
    let is_clear =
        !name.is_empty() && name.parse::<usize>().is_err() && !names[..place].contains(name);
    if is_clear { name.clone() } else { (place + 1).to_string() }
}

fn menus(slot: Slot, input: &Input, place: usize, is_pairs: bool, known: Known) -> AnyView {
    let choice = input.choices[place].clone();
    let input = StoredValue::new_local(Input { is_pairs: Some(is_pairs), ..input.clone() });
    let change = move |change: &dyn Fn(&mut Choice)| {
        let mut input = input.get_value();
        change(&mut input.choices[place]);
        slot.open(input);
    };
    let place_of = |names: &[String], name: &Option<String>| {
        names.iter().position(|own| Some(own) == name.as_ref())
    };
    let among = |label, blank: &str, names: &[String], chosen: &Option<String>, choose| {
        let named = (0..names.len()).map(|place| (reference(names, place), names[place].clone()));
        let options = [(String::new(), blank.into())].into_iter().chain(named).collect();
        menu(label, options, place_of(names, chosen).map_or(0, |place| place + 1), choose)
    };

    let mut shown = Vec::new();
    if known.sheets.len() > 1 {
        let choose = move |sheet: String| {
            let sheets = Vec::from_iter((!sheet.is_empty()).then_some(sheet));
            change(&|choice| *choice = Choice { sheets: sheets.clone(), ..Choice::default() });
        };
        let blank = if known.was_read { "Any that has questions" } else { "Choose…" };
        shown.push(among("Sheet", blank, &known.sheets, &known.sheet, Box::new(choose)));
    }
    if known.columns.len() > 1 {
        let taken = known.taken.each_ref().map(|name| {
            place_of(&known.columns, name)
                .map(|at| reference(&known.columns, at))
                .unwrap_or_default()
        });
        let taken = StoredValue::new(taken);
        let take = move |side: usize| -> Box<dyn FnMut(String)> {
            Box::new(move |column| {
                taken.write_value()[side] = column;
                let mut columns = taken.get_value().to_vec();
                columns.dedup();
                let columns = Vec::from_iter(columns.into_iter().take_while(|own| !own.is_empty()));
                if columns.len() > usize::from(is_pairs) {
                    change(&|choice| choice.columns = columns.clone());
                }
            })
        };
        let column =
            |label, blank, chosen, choose| among(label, blank, &known.columns, chosen, choose);
        let [question, other] = &known.taken;
        if is_pairs {
            shown.push(column("First column", "Choose…", question, take(0)));
            shown.push(column("Second column", "Choose…", other, take(1)));
        } else {
            shown.push(column("Question column", "Choose…", question, take(0)));
        }
        if known.was_read && !is_pairs {
            let choose_id = move |id: String| change(&|choice| choice.id = Some(id.clone()));
            shown.push(column("Body column", "None", other, take(1)));
            shown.push(column("Id column", "None", &known.id, Box::new(choose_id)));
        }
    }

    let header = choice.header.or(known.was_read.then_some(known.header.unwrap_or(0)));
    let choose_header = move |event| {
        let header = event_target_value(&event).parse().ok();
        change(&|choice| (choice.header, choice.columns, choice.id) = (header, Vec::new(), None));
    };
    let choose_lines = move |event| {
        let lines = event_target_checked(&event);
        change(&|choice| *choice = Choice { lines, ..Choice::default() });
    };
    view! {
        <div class="buttons">{shown}</div>
        <details open=!known.was_read>
            <summary class="hint">"Not read as it should be?"</summary>
            <div class="buttons">
                <label class="field">"Line of the names, or 0 for none" <input type="number" min="0" value=header on:change=choose_header /></label>
                <label class="field" hidden=is_pairs><input type="checkbox" checked=choice.lines on:change=choose_lines /> "Each whole line is a question"</label>
            </div>
        </details>
    }
    .into_any()
}
