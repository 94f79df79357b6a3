//! Every armature of the file, and the skins that each is seen in.

use std::collections::HashMap;
use std::sync::Arc;

use indexmap::{IndexMap, IndexSet};
use moorea_engine::unstable::{DisplayKind, Document, Layer, Shown, Skin, Symbol, SymbolId};

use super::layout::Layout;
use super::names::Names;
use super::remarks::{Remark, Remarks};
use crate::ExportError;
use crate::prepare::Source;

pub struct Cast<'a> {
    pub source: &'a Source,
    /// The scene first, and each symbol before those that it places.
    pub layouts: IndexMap<SymbolId, Layout>,
    /// The first is the default skin: what the export wears.
    pub outfits: Vec<Outfit>,
    /// By symbol and outfit. The runtime puts a skin on the outermost armature only, so a symbol that an outfit
    /// changes is written once more, wearing it.
    pub armature_names: IndexMap<(SymbolId, usize), String>,
}

/// One skin of the file.
pub struct Outfit {
    pub name: String,
    /// The armature that lists it.
    pub owner: SymbolId,
    pub skins: Vec<Arc<Skin>>,
}

impl Outfit {
    /// What a layer shows in place of `shown`.
    pub fn dress(&self, layer: &Layer, shown: Shown) -> Option<Shown> {
        self.skins.iter().rev().find_map(|skin| skin.swaps.get(&(layer.id, shown)).copied()).unwrap_or(Some(shown))
    }
}

impl<'a> Cast<'a> {
    pub fn new(source: &'a Source, main_name: &str, remarks: &mut Remarks) -> Result<Self, ExportError> {
        let document = source.rig.document();
        let (mut layouts, mut armature_names, mut names) = (IndexMap::new(), IndexMap::new(), Names::default());
        let mut inner_first = IndexSet::new();
        gather_symbols(document, SymbolId::ROOT, &mut inner_first);
        for (id, symbol) in inner_first.into_iter().rev().filter_map(|id| Some((id, document.symbol(id)?))) {
            let mut symbol = Symbol::clone(symbol);
            if id == SymbolId::ROOT {
                (symbol.name, symbol.actions) = (main_name.to_owned(), source.actions.clone());
            }
            armature_names.insert((id, 0), names.keep(&symbol.name, "armature", remarks));
            layouts.insert(id, Layout::new(document, id, symbol, remarks)?);
        }
        let mut cast = Self { source, layouts, outfits: Vec::new(), armature_names };
        cast.outfits = cast.find_outfits(remarks);
        for (index, outfit) in cast.outfits.iter().enumerate().skip(1).filter(|(_, it)| it.owner == SymbolId::ROOT) {
            for layout in cast.layouts.values().skip(1).filter(|layout| is_changed_by(layout, outfit)) {
                let name = names.invent(&format!("{} ({})", layout.symbol().name, outfit.name));
                remarks.add(Remark::SkinInSymbol, format!("{name:?}"));
                cast.armature_names.insert((layout.id, index), name);
            }
        }
        Ok(cast)
    }

    /// The armature to place for a symbol.
    pub fn armature_name(&self, symbol: SymbolId, outfit: usize) -> Option<&String> {
        self.armature_names.get(&(symbol, outfit)).or_else(|| self.armature_names.get(&(symbol, 0)))
    }

    /// Importing names a nested armature's skin `ARMATURE/SKIN`; such a skin goes back to its armature.
    fn find_outfits(&self, remarks: &mut Remarks) -> Vec<Outfit> {
        let worn = &self.source.skins;
        let mut names: HashMap<SymbolId, Names> = self.layouts.keys().map(|id| (*id, Names::default())).collect();
        names.values_mut().for_each(|names| drop(names.invent("default")));
        let mut outfits = vec![Outfit { name: "default".to_owned(), owner: SymbolId::ROOT, skins: worn.clone() }];
        for skin in &self.source.rig.document().skins {
            let nested = self.layouts.values().skip(1).find_map(|layout| {
                let name = skin.name.strip_prefix(&layout.symbol().name)?.strip_prefix('/')?;
                skin.swaps.keys().all(|(layer, _)| layout.alone.node_of(*layer).is_some()).then_some((layout.id, name))
            });
            let (owner, name) = nested.unwrap_or((SymbolId::ROOT, &skin.name));
            let name = names.entry(owner).or_default().keep(name, "skin", remarks);
            outfits.push(Outfit { name, owner, skins: worn.iter().chain([skin]).cloned().collect() });
        }
        outfits
    }
}

/// Whether the skin that an outfit adds swaps anything in a symbol, or in those that it places.
fn is_changed_by(layout: &Layout, outfit: &Outfit) -> bool {
    let mut swapped = outfit.skins.last().into_iter().flat_map(|skin| skin.swaps.keys());
    swapped.any(|(layer, _)| layout.alone.instances().iter().any(|instance| instance.node_of(*layer).is_some()))
}

/// The rig has been built, so no symbol contains itself.
fn gather_symbols(document: &Document, id: SymbolId, found: &mut IndexSet<SymbolId>) {
    let Some(symbol) = document.symbol(id).filter(|_| !found.contains(&id)) else { return };
    for display in symbol.layers.iter().flat_map(|layer| &layer.displays) {
        if let DisplayKind::Symbol { symbol, .. } = display.kind {
            gather_symbols(document, symbol, found);
        }
    }
    found.insert(id);
}
