//! The frame that stands for a movie where a visitor prefers reduced motion.

use indexmap::IndexMap;

use super::chain::Act;
use super::take::Take;
use crate::flat::{Clip, Step};
use crate::{ExportError, Poster};

/// For each clip and frame that is a poster, the clips whose classes show it. Any other class stays on its frame 0.
pub(super) fn choose(
    chosen: Option<&Poster>,
    clips: &[Clip],
    chains: &[Vec<Act>],
    takes: &[Take],
) -> Result<IndexMap<(usize, u32), Vec<usize>>, ExportError> {
    let chosen = chosen.map(|poster| find(poster, clips)).transpose()?;
    let mut posters = IndexMap::<_, Vec<_>>::new();
    for (index, acts) in chains.iter().enumerate() {
        let poster = chosen.unwrap_or_else(|| settled(index, acts, clips, takes));
        if chosen.is_some() || poster != (index, 0) {
            posters.entry(poster).or_default().push(index);
        }
    }
    Ok(posters)
}

fn find(Poster { action, frame }: &Poster, clips: &[Clip]) -> Result<(usize, u32), ExportError> {
    let Some(index) = clips.iter().position(|clip| clip.name == *action) else {
        return Err(ExportError::Options(format!("the poster's action {action:?} is not among those exported")));
    };
    match clips[index].length {
        length if *frame > length => {
            Err(ExportError::Options(format!("the poster is frame {frame} of {action:?}, which has 0 to {length}")))
        }
        _ => Ok((index, *frame)),
    }
}

/// The start of the loop that a chain runs into. With none, the end of the action after which most is on show.
fn settled(first: usize, acts: &[Act], clips: &[Clip], takes: &[Take]) -> (usize, u32) {
    if let Some((clip, _)) = acts.last().filter(|act| act.is_loop()).and_then(|act| act.passes.first()) {
        return (*clip, 0);
    }
    let on_show = |shot: Option<&Vec<Step>>| shot.into_iter().flatten().map(|step| step.from.alpha).sum::<f64>();
    let end = |&(clip, _): &(usize, f64)| ((clip, clips[clip].length), on_show(takes[clip].shots.last()));
    let ends = acts.iter().flat_map(|act| &act.passes).map(end);
    let candidates = [((first, 0), on_show(takes[first].shots.first()))].into_iter().chain(ends);
    candidates.max_by(|a, b| a.1.total_cmp(&b.1)).map_or((first, 0), |(poster, _)| poster)
}
