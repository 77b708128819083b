//! A run's history as SVG, for its report.

use shared::model::{Card, Epoch};

/// The plotting area inside a 480 by 300 picture.
const LEFT: f64 = 56.0;
const RIGHT: f64 = 464.0;
const TOP: f64 = 16.0;
const BOTTOM: f64 = 256.0;

/// Accuracy and loss by epoch, as two `figure` elements.
pub fn history(card: &Card) -> String {
    let (history, best) = (&card.history, card.best_epoch);
    plot("Accuracy", history, best, |epoch| [epoch.train_accuracy, epoch.valid_accuracy])
        + &plot("Loss", history, best, |epoch| [epoch.train_loss, epoch.valid_loss])
}

fn plot(
    title: &str,
    history: &[Epoch],
    best: Option<usize>,
    values: impl Fn(&Epoch) -> [f64; 2],
) -> String {
    let all = || history.iter().flat_map(&values);
    let (low, high) =
        (all().fold(f64::MAX, f64::min) - 0.002, all().fold(f64::MIN, f64::max) + 0.002);
    let x = |epoch: usize| LEFT + (RIGHT - LEFT) * (epoch as f64 + 0.5) / history.len() as f64;
    let y = |value: f64| BOTTOM - (BOTTOM - TOP) * (value - low) / (high - low);

    let mut marks = Vec::new();
    for value in (0..=4).map(|step| low + (high - low) * f64::from(step) / 4.0) {
        let y = y(value);
        marks.push(format!(r#"<path class="grid" d="M{LEFT} {y:.1}H{RIGHT}"/><text x="50" y="{y:.1}" dy="4" text-anchor="end">{value:.3}</text>"#));
    }
    for epoch in (0..history.len()).step_by(history.len().div_ceil(10).max(1)) {
        marks.push(format!(
            r#"<text x="{:.1}" y="274" text-anchor="middle">{}</text>"#,
            x(epoch),
            epoch + 1
        ));
    }
    marks.extend(
        best.map(|best| format!(r#"<path class="best" d="M{:.1} {TOP}V{BOTTOM}"/>"#, x(best))),
    );
    for (line, name) in ["training", "validation"].into_iter().enumerate() {
        let points = || history.iter().map(|epoch| values(epoch)[line]).enumerate();
        let path: Vec<_> =
            points().map(|(epoch, value)| format!("{:.1},{:.1}", x(epoch), y(value))).collect();
        marks.push(format!(r#"<polyline class="{name}" points="{}"/>"#, path.join(" ")));
        marks.extend(points().map(|(epoch, value)| {
            let (x, y) = (x(epoch), y(value));
            format!(r#"<circle class="{name}" cx="{x:.1}" cy="{y:.1}" r="3"><title>{name} {value:.4}</title></circle>"#)
        }));
    }
    format!(
        r#"<figure><h2>{title}</h2><svg viewBox="0 0 480 300" role="img" aria-label="{title} by epoch">{}<text x="260" y="294" text-anchor="middle">epoch</text></svg></figure>"#,
        marks.concat()
    )
}
