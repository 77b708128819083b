//! Which parts of a page are its content, as far as the markup shows without its style sheets.

use super::tree::Element;

const FURNITURE_ROLES: [&str; 10] = [
    "banner",
    "complementary",
    "contentinfo",
    "dialog",
    "img",
    "menu",
    "navigation",
    "search",
    "tablist",
    "tooltip",
];
const FURNITURE_CLASSES: [&str; 5] =
    ["breadcrumb", "breadcrumbs", "sidebar", "table-of-contents", "toc"];
/// Parts of the names that style sheets give to text for screen readers, and to icon fonts that
/// draw a word such as `expand_more`.
const UNSEEN_CLASSES: [&str; 10] = [
    "sr-only",
    "show-for-sr",
    "visually-hidden",
    "visuallyhidden",
    "hidden-visually",
    "screen-reader",
    "screenreader",
    "assistive-text",
    "material-icons",
    "material-symbols",
];

/// What a visitor sees of the page's content on arriving.
pub(super) fn is_shown(element: &Element) -> bool {
    !is_furniture(element) && !is_hidden(element)
}

/// Code, controls, icons and the parts that every page of a site has.
pub(super) fn is_furniture(element: &Element) -> bool {
    match element.name.as_str() {
        "html" | "body" | "main" => return false,
        "script" | "style" | "template" | "title" | "noscript" | "iframe" | "object" | "svg"
        | "canvas" | "audio" | "video" | "nav" | "footer" | "dialog" | "search" | "select"
        | "textarea" | "legend" => return true,
        // One with no heading is a note in the text.
        "aside" if element.descendants(|_| true).any(|part| part.heading_level().is_some()) => {
            return true;
        }
        _ => {}
    }
    let classes = element.attribute("class").unwrap_or_default();
    let is_unseen = |class: &str| {
        !class.contains("not-") && UNSEEN_CLASSES.iter().any(|part| class.contains(part))
    };
    let is_icon = || {
        matches!(&*element.name, "i" | "span")
            && element.has_class_part(&["icon"])
            && !element.text(&|_| true).trim().contains(' ')
    };
    FURNITURE_ROLES.iter().any(|role| element.has("role", role))
        || classes.split_whitespace().any(|own| FURNITURE_CLASSES.contains(&own) || is_unseen(own))
        || is_icon()
        || element.attribute("data-pagefind-ignore").is_some()
}

pub(super) fn is_hidden(element: &Element) -> bool {
    let is_styled_away = |style: &str| {
        let style = style.to_ascii_lowercase().replace(char::is_whitespace, "");
        style.contains("display:none") || style.contains("visibility:hidden")
    };
    // `hidden md:block` and `d-none d-md-block` are shown on a wide screen.
    let is_hidden_by_class =
        ["hidden", "is-hidden", "d-none"].iter().any(|class| element.has("class", class))
            && !element.has_class_part(&["sm", "md", "lg", "xl"]);
    // Some pages hide their whole body until a script has run.
    !matches!(&*element.name, "html" | "body")
        && (element.attribute("hidden").is_some()
            || element.has("aria-hidden", "true")
            || element.attribute("style").is_some_and(is_styled_away)
            || is_hidden_by_class)
}

/// Hidden only until the visitor asks for it.
pub(super) fn is_folded(element: &Element) -> bool {
    element.has("hidden", "until-found")
        || element.has("role", "tabpanel")
        || element.has("itemprop", "acceptedAnswer")
}
