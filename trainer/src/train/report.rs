//! A run's report: one HTML file, with no script and nothing fetched.

use shared::model::Card;

use super::plot;
use crate::metrics;

const TEMPLATE: &str = include_str!("report.html");

pub fn render(card: &Card) -> String {
    let row = |name: &str, value: &str| format!("<tr><th>{name}</th><td>{value}</td></tr>");
    let quality =
        card.quality.iter().flat_map(metrics::rows).map(|(name, value)| row(name, &value));
    let settings = card.settings.as_object().into_iter().flatten();
    let settings = settings.map(|(name, value)| {
        row(&format!("--{}", name.replace('_', "-")), value.to_string().trim_matches('"'))
    });
    TEMPLATE
        .replace("{best}", &(card.best_epoch.unwrap_or(0) + 1).to_string())
        .replace("{epochs}", &card.history.len().to_string())
        .replace("{plots}", &plot::history(card))
        .replace("{quality}", &quality.collect::<String>())
        .replace("{settings}", &settings.collect::<String>())
}
