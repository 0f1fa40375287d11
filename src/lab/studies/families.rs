use super::{Inputs, Report, inputs::verdicts};
use crate::{
    Result,
    games::Reader,
    lab::{Accuracy, Selection},
    memory::intuition::{Family, Intuition, Options, Theme},
    render::{Cell, Mark, Table, row},
};

pub(super) fn run(inputs: &Inputs<'_>, report: &mut Report) -> Result<()> {
    let (model, trials) = (inputs.intuition()?, inputs.trials(&Selection::default(), 10_000, report)?);
    let measure = |model: &Intuition| verdicts(model, &trials).map(|verdicts| Accuracy::of(&verdicts));
    let losses = |whole: &Accuracy, part: &Accuracy| {
        [whole.top[0].value - part.top[0].value, part.log_loss.value - whole.log_loss.value]
    };
    let cells = |[top1, log_loss]: [f64; 2]| [Cell::from(top1), Cell::fine(log_loss)];
    let retrained = |without: &[Theme]| {
        let options = Options { without: without.to_vec(), epochs: Some(1.0), ..Options::default() };
        let learn = || {
            Intuition::learn(&Reader::new(inputs.train, inputs.progress), None, &options)
                .and_then(|(model, _)| measure(&model))
        };
        (!inputs.train.is_empty()).then(learn).transpose()
    };

    let (whole, small) = (measure(&model)?, retrained(&[])?);
    report.say(format!(
        "The whole model has a top-1 of {:.1} and a log loss of {:.3}. \"Silenced\" is what it loses when some chunks are hidden from it, \
         which shows what it leans on.",
        whole.top[0].value, whole.log_loss.value
    ));
    if let Some(small) = &small {
        report.say(format!(
            "A model learned in one pass over the training games has {:.1} and {:.3}. \"Retrained\" is what it loses when learned without \
             a theme, which shows what nothing else can replace.",
            small.top[0].value, small.log_loss.value
        ));
    }
    let mut themes = Table::new(
        "number | theme | families | silenced: top-1 | silenced: log loss | retrained: top-1 | retrained: log loss",
    );
    let mut bars = Vec::new();
    for (number, theme) in (1_usize..).zip(Theme::ALL) {
        let silenced = losses(&whole, &measure(&model.without(theme.families()))?);
        let lost = small.as_ref().zip(retrained(&[theme])?).map(|(small, part)| cells(losses(small, &part)));
        themes.push(row![
            number,
            format!("{theme:?}"),
            theme.families().count(),
            ..cells(silenced),
            ..lost.into_iter().flatten()
        ]);
        bars.push((number as f64, silenced[0]));
    }
    report.table("themes", "What each theme contributes", themes);
    report.series(
        "themes",
        ["Top-1 lost when a theme is silenced", "theme, by its number in the table", "points"],
        Mark::Bars,
        bars,
    )?;

    inputs.progress.start("Silencing families", Some(Family::ALL.len() as u64));
    let silence = |&family: &Family| Ok((family, losses(&whole, &measure(&model.without([family]))?)));
    let mut lost: Vec<(Family, [f64; 2])> =
        Family::ALL.iter().map(silence).inspect(|_| inputs.progress.advance(1)).collect::<Result<_>>()?;
    lost.sort_by(|a, b| b.1[1].total_cmp(&a.1[1]));
    let mut families = Table::new("family | theme | silenced: top-1 | silenced: log loss");
    for (family, lost) in lost {
        families.push(row![family.name(), format!("{:?}", family.theme()), ..cells(lost)]);
    }
    report.table("families", "What each family contributes", families);
    Ok(())
}
