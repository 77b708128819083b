use crate::support::{check, read};

#[test]
fn a_heading_links_to_the_anchor_that_lands_on_it() {
    check(
        "p.html",
        &[
            ("<h2 id=a>R&amp;D?<a href=#a>#</a></h2><p>One<p>two", &["R&D? | p.html#a | One two"]),
            ("<section id=b><h3>In C#<a href=#b>¶</a></h3>x</section>", &["In C# | p.html#b | x"]),
            ("<a name=old></a><h2>Why?</h2>x", &["Why? | p.html#old | x"]),
            ("<h2><a id=c aria-hidden=true href=#c></a>Why?</h2>x", &["Why? | p.html#c | x"]),
            ("<h2 id=d><a class=header-anchor href=#d>Why?</a></h2>x", &["Why? | p.html#d | x"]),
            (
                "<h2 id=e>Why?<a class=anchor href=#e>link</a><button>Copy</button></h2>x",
                &["Why? | p.html#e | x"],
            ),
            ("<h2 id='50% é'>Why?</h2>x", &["Why? | p.html#50%25%20é | x"]),
            ("<h2 id=f>Why?</h2>x<h2 id=f>How?</h2>y", &["Why? | p.html#f | x", "How? | | y"]),
            ("<div id=g>Hello<h2>Why?</h2>x</div>", &["Why? | | x"]),
            ("<h2><a href=#missing>Why?</a></h2>x", &["Why? | | x"]),
            (
                "<details><summary>More</summary>x<h3 id=h>Why?</h3>y</details>",
                &["More | | x", "Why? | | y"],
            ),
        ],
    );
}

#[test]
fn a_title_links_to_its_page() {
    check(
        "p.html",
        &[
            ("<title>Shop</title><div id=app><h1>Returns</h1>x</div>", &["Returns | p.html | x"]),
            ("<title>Returns | Shop</title><p>x", &["Returns | p.html | x"]),
            ("<title>Error 5 - what to do</title><p>x", &["Error 5 - what to do | p.html | x"]),
            ("<header><h1>Returns</h1></header><main>x</main>", &["Returns | p.html | x"]),
            ("<title>Shop</title><h2 id=a>Why?</h2>x", &["Why? | p.html#a | x"]),
        ],
    );
}

#[test]
fn accordions_give_their_questions_and_answers() {
    let both: &[&str] = &["Where is it? | | Soon", "Can I pay? | | Yes"];
    let item = |template: &str| {
        let fill = |question, answer| template.replace("{Q}", question).replace("{A}", answer);
        format!(
            "<h1>FAQ</h1><div>{}{}</div>",
            fill("Where is it?", "Soon"),
            fill("Can I pay?", "Yes")
        )
    };
    let pages = [
        "<button class=accordion>{Q}</button><div>{A}</div>",
        "<button>{Q} <span>+</span></button><div style='display: none'>{A}</div>",
        "<div><h2><button aria-expanded=false>{Q}</button></h2><div hidden><p>{A}</div></div>",
        "<div class=faq-item><div class=faq-question>{Q}</div><div class='faq-answer hidden'>{A}</div></div>",
        "<div><div><a href=#x data-toggle=collapse>{Q}</a></div><div class=collapse>{A}</div></div>",
        "<input type=checkbox><label class=accordion__title>{Q}</label><div>{A}</div>",
        "<details><summary><h3>{Q}</h3><i class=material-icons>add</i></summary>{A}</details>",
        "<dl><dt>{Q}<dd>{A}</dl>",
        "<p><strong>{Q}</strong><br>{A}",
        "<div itemscope itemtype=https://schema.org/Question><span itemprop=name>{Q}</span>\
         <div itemprop=acceptedAnswer hidden>{A}</div></div>",
    ]
    .map(item);
    check("p.html", &pages.each_ref().map(|page| (page.as_str(), both)));
}

#[test]
fn text_after_an_accordion_goes_back_to_its_heading() {
    check(
        "p.html",
        &[
            (
                "<h2>Set-up</h2>a<details id=d><summary>Why?</summary>b</details>c",
                &["Set-up | | a c", "Why? | | b"],
            ),
            ("<details id=d open><summary>Why?</summary>b</details>", &["Why? | p.html#d | b"]),
            ("<h2 id=d><button aria-expanded=false>Why?</button></h2><p hidden>b", &["Why? | | b"]),
            (
                "<h2>Set-up</h2>a<div><button>Why?</button><p>b</div>c",
                &["Set-up | | a c", "Why? | | b"],
            ),
            (
                "<h2>Set-up</h2>a<button aria-expanded=false>Show more</button><p>b",
                &["Set-up | | a b"],
            ),
            ("<h2>Set-up</h2>a<button>Was this helpful?</button>", &["Set-up | | a"]),
        ],
    );
}

#[test]
fn schema_org_questions_are_taken_once() {
    let data = r#"<script type="application/ld+json">{"@graph": [{"@type": "FAQPage", "mainEntity": [
        {"@type": "Question", "name": "Is 1 <b &amp; c?", "acceptedAnswer": {"text": "<p>One</p>
         <p>two</p>"}},
        {"@type": ["Question"], "name": "Why?", "acceptedAnswer": [{"text": "So."}]}]}]}</script>"#;
    assert_eq!(
        read("p.html", &format!("{data}<h1>FAQ</h1><h2 id=w>Why?</h2>")),
        ["Why? | p.html#w | So.", "Is 1 <b & c? | | One two"]
    );
}

#[test]
fn what_a_visitor_does_not_see_as_content_is_left_out() {
    let pages = [
        "<div hidden><h2>Secret?</h2>no</div>",
        "<h2 style='DISPLAY:none'>Secret?</h2>",
        "<p aria-hidden=true>no</p>",
        "<div class='hidden p-4'><h2>Secret?</h2></div>",
        "<h2 class=sr-only>Menu</h2>",
        "<span class='govuk-visually-hidden'>no</span>",
        "<span class=material-symbols-outlined>expand_more</span>",
        "<template><h2>Secret?</h2></template><!-- no --><script>if (a<b) no()</script>",
        "<nav><h2>Menu</h2></nav><footer><h2>Legal</h2></footer>",
        "<aside><h3>Related</h3>no</aside><div role=dialog><h2>Cookies?</h2></div>",
        "<ul><li hidden>no<li></ul><p hidden>no<p>",
    ]
    .map(|part| format!("<body hidden><h2 id=a>Why?</h2>So{part} it is."));
    let expected: &[&str] = &["Why? | p.html#a | So it is."];
    check("p.html", &pages.each_ref().map(|page| (page.as_str(), expected)));
    check(
        "p.html",
        &[
            ("<h2>Shop</h2>no<main><h2>Why?</h2>x</main>no", &["Why? | | x"]),
            (
                "<h2><i class=icon>help</i>Why?<span class=sr-only>Section</span></h2>x",
                &["Why? | | x"],
            ),
            ("<div class='hidden md:block'><h2>Why?</h2><aside>x</aside></div>", &["Why? | | x"]),
        ],
    );
}

#[test]
fn a_recurring_label_is_no_question_and_its_text_is_kept() {
    let page: String = (0..56)
        .map(|n| format!("<h2>Why {n}?</h2>So.<h3>Further information</h3>See {n}."))
        .collect();
    let expected = (0..56).map(|n| format!("Why {n}? | | So. Further information See {n}."));
    assert_eq!(read("p.html", &page), expected.collect::<Vec<_>>());
}

#[test]
fn a_category_is_no_question() {
    check(
        "p.html",
        &[
            ("<h1>Help</h1><h2>Billing</h2><h3>Why?</h3>x", &["Why? | | x"]),
            (
                "<h1>FAQ</h1><div>Some text</div>",
                &["the page has no title, headings or questions to take"],
            ),
        ],
    );
}
