//! Which sections are worth suggesting. Much of that shows only across a whole site.

use rustc_hash::{FxHashMap, FxHashSet};

use super::page::{Kind, Section, Source, asks};

/// A heading in this many places is part of the site's pattern, and names no one thing.
const RECURRING: usize = 3;
/// The most words in a label such as "Further information". A longer heading says enough to be
/// worth keeping wherever its text differs.
const LABEL_WORDS: usize = 3;
const FAQ_NAMES: [&str; 6] = [
    "faq",
    "faqs",
    "f.a.q.",
    "frequently asked questions",
    "common questions",
    "questions and answers",
];
/// Between a page's name and the site's, in a `title`.
const SEPARATORS: [&str; 6] = [" | ", " — ", " – ", " - ", " · ", " » "];

enum Fate {
    Kept,
    /// Its text joins that of the section above it.
    Merged,
    Dropped,
}

/// Removes the other sections, and returns notices of those that a user might miss.
pub(super) fn select(sources: &mut [Source]) -> Vec<String> {
    shorten_titles(sources);
    let counts = Counts::of(sources);
    let mut tally = Tally::default();
    let fates: Vec<Vec<Fate>> =
        sources.iter().enumerate().map(|source| counts.fates(source, &mut tally)).collect();
    for (source, fates) in sources.iter_mut().zip(fates) {
        apply(&mut source.page.sections, fates);
    }
    let Tally { labels, example, copies } = tally;
    let labels = example.map(|example| {
        format!("left out {labels} heading(s) that recur throughout, such as \"{example}\"")
    });
    let copies =
        (copies > 0).then(|| format!("left out {copies} section(s) that another page has too"));
    labels.into_iter().chain(copies).collect()
}

/// Takes the site's name out of each `title`.
fn shorten_titles(sources: &mut [Source]) {
    let distinct: FxHashSet<&str> = sources.iter().map(|own| &*own.page.window_title).collect();
    let mut uses = FxHashMap::<String, usize>::default();
    for (title, separator) in distinct.iter().flat_map(|own| SEPARATORS.map(|sign| (own, sign))) {
        let ends = [
            title.split_once(separator).map(|ends| ends.0),
            title.rsplit_once(separator).map(|ends| ends.1),
        ];
        ends.into_iter().flatten().for_each(|end| *uses.entry(end.into()).or_default() += 1);
    }
    let is_shared = |end: &str| uses.get(end).is_some_and(|&uses| uses > 1);
    let firsts = sources.iter_mut().filter_map(|source| source.page.sections.first_mut());
    for title in firsts.filter(|first| first.kind == Kind::WindowTitle) {
        let own_part = |separator: &&str| {
            let (head, last) = title.heading.rsplit_once(separator)?;
            let (first, tail) = title.heading.split_once(separator)?;
            if is_shared(last) || asks(head) {
                Some(head)
            } else if is_shared(first) {
                Some(tail)
            } else {
                (*separator == " | ").then_some(if asks(last) { tail } else { head })
            }
        };
        if let Some(own) = SEPARATORS.iter().find_map(own_part) {
            title.heading = own.into();
        }
    }
}

/// A page's last name and first heading, and which use in the page this is. The versions of a page
/// in a versioned site share their places, so they do not make its headings recur.
type Place<'a> = (&'a str, &'a str, usize);

#[derive(Default)]
struct Counts<'a> {
    pages: usize,
    /// By a heading's key.
    headings: FxHashMap<String, FxHashSet<Place<'a>>>,
    /// By a heading's key and its answer.
    sections: FxHashMap<(String, &'a str), Copies<'a>>,
}

struct Copies<'a> {
    places: FxHashSet<Place<'a>>,
    /// The length of the shortest name among their pages, and that page.
    first: (usize, usize),
}

#[derive(Default)]
struct Tally {
    labels: usize,
    example: Option<String>,
    copies: usize,
}

impl<'a> Counts<'a> {
    fn of(sources: &'a [Source]) -> Self {
        let mut counts = Self { pages: sources.len(), ..Self::default() };
        for (number, Source { page, name, .. }) in sources.iter().enumerate() {
            let last_name = name.rsplit('/').find(|part| !part.starts_with("index."));
            let mut uses = FxHashMap::<String, usize>::default();
            for section in page.sections.iter().filter(|section| !section.is_link) {
                let uses = uses.entry(section.key()).or_default();
                let place = (last_name.unwrap_or_default(), &*page.sections[0].heading, *uses);
                *uses += 1;
                counts.headings.entry(section.key()).or_default().insert(place);
                let first = (name.len(), number);
                let copies = counts.sections.entry((section.key(), &section.answer));
                let copies = copies.or_insert(Copies { places: FxHashSet::default(), first });
                copies.places.insert(place);
                copies.first = copies.first.min(first);
            }
        }
        counts
    }

    fn fates(&self, (number, source): (usize, &Source), tally: &mut Tally) -> Vec<Fate> {
        let sections = &source.page.sections;
        let items = || sections.iter().filter(|section| section.kind == Kind::Item);
        let items_need_answers = items().any(|item| !item.answer.is_empty())
            || (items().count() == 1 && sections.len() > 1);
        let fate = |(place, section): (usize, &Section)| {
            let (key, asks) = (section.key(), asks(&section.heading));
            let is_empty = section.answer.is_empty();
            let places = self.headings.get(&key).map_or(0, FxHashSet::len);
            let copies = self.sections.get(&(key, section.answer.as_str()));
            let is_teaser = section.is_link && !section.kind.is_title() && places > 0;
            let is_bare_item =
                section.kind == Kind::Item && is_empty && (items_need_answers || !asks);
            let leads_nowhere = is_empty && section.anchor.is_none() && !section.kind.is_title();
            if is_teaser
                || is_bare_item
                || (leads_nowhere && source.is_in_site)
                || is_category(section, &sections[place + 1..], source.is_in_site)
            {
                return Fate::Dropped;
            }
            let times = copies.map_or(0, |copies| copies.places.len());
            let is_on_most_pages = times >= RECURRING && 2 * times > self.pages;
            let is_copy = copies.is_some_and(|copies| copies.first.1 != number);
            let is_label = places >= RECURRING
                && !asks
                && !section.kind.is_title()
                && section.heading.split(' ').count() <= LABEL_WORDS;
            if is_label || (is_on_most_pages && (is_empty || !asks)) {
                tally.labels += 1;
                tally.example.get_or_insert_with(|| section.heading.clone());
                return if is_on_most_pages || is_copy { Fate::Dropped } else { Fate::Merged };
            }
            if is_copy {
                tally.copies += 1;
                return Fate::Dropped;
            }
            Fate::Kept
        };
        sections.iter().enumerate().map(fate).collect()
    }
}

/// "FAQ", or "Billing" with nothing but questions under it. In a site, such a title names a page.
fn is_category(section: &Section, after: &[Section], is_in_site: bool) -> bool {
    let child = after.first().filter(|next| next.kind.depth() > section.kind.depth());
    if FAQ_NAMES.contains(&section.key().as_str()) {
        return child.is_some() || !is_in_site;
    }
    let holds_questions = |child: &Section| {
        child.kind == Kind::Item || asks(&child.heading) || is_category(child, &after[1..], true)
    };
    section.answer.is_empty()
        && !asks(&section.heading)
        && !(is_in_site && section.kind.is_title())
        && child.is_some_and(holds_questions)
}

fn apply(sections: &mut Vec<Section>, fates: Vec<Fate>) {
    let mut kept: Vec<Section> = Vec::new();
    // The kept sections that the next one may belong to, outermost first.
    let mut above: Vec<usize> = Vec::new();
    for (section, fate) in sections.drain(..).zip(fates) {
        while above.pop_if(|last| kept[*last].kind.depth() >= section.kind.depth()).is_some() {}
        match fate {
            Fate::Kept => {
                above.push(kept.len());
                kept.push(section);
            }
            Fate::Merged => {
                if let Some(owner) = above.last().copied().or(kept.len().checked_sub(1)) {
                    kept[owner].add_to_answer(&format!("{} {}", section.heading, section.answer));
                }
            }
            Fate::Dropped => {}
        }
    }
    *sections = kept;
}
