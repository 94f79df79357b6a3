//! Reads and writes `imports`.

use std::collections::HashMap;
use std::path::Path;

use serde_json::Value;

use super::fields::Fields;
use super::read::Names;
use crate::Error;
use crate::doc::{Became, Document, Import, ImportedLayer, LayerId};
use crate::io::{Folder, Json, relative_path};
use crate::limits;

/// `layers` holds those of the scene and its symbols, by their ids in the file.
pub fn read(file: Json, folder: &Folder, names: &Names, layers: &HashMap<u32, LayerId>) -> Result<Vec<Import>, Error> {
    let layer = |json: Json| {
        let became = match json.object()?.get("image") {
            Some(image) => {
                let corner = json.require("corner")?.array::<2>()?.map(|at| at as i64);
                Became::Image { texture: names.texture(image)?, corner }
            }
            None => {
                let id = json.require("layer")?.whole(u32::MAX)?;
                Became::Group(*layers.get(&id).ok_or_else(|| json.error(format!("no layer has the id {id}")))?)
            }
        };
        let path = json.require("path")?.items()?.into_iter().map(Json::text).collect::<Result<_, _>>()?;
        let clipped = json.flag_or("clipped", false)?;
        Ok(ImportedLayer { id: json.optional("id", |id| id.whole(limits::NUMBER as u32))?, path, clipped, became })
    };
    let import = |json: Json| {
        Ok(Import {
            file: folder.lasting_path(&json.object()?.require("file")?.text()?),
            canvas: json.require("canvas")?.array::<2>()?.map(|side| side as u32),
            layers: json.list("layers")?.into_iter().map(layer).collect::<Result<_, Error>>()?,
        })
    };
    file.list("imports")?.into_iter().map(import).collect()
}

/// For a project that is saved at `project`. What has been deleted is left out.
pub fn write(document: &Document, project: &Path) -> Value {
    let layer = |layer: &ImportedLayer| {
        let fields = Fields::default().maybe("id", layer.id).set("path", layer.path.clone());
        let fields = fields.maybe("clipped", layer.clipped.then_some(true));
        Some(match layer.became {
            Became::Image { texture, corner } => {
                fields.set("image", &*document.textures.get(&texture)?.name).set("corner", corner)
            }
            Became::Group(id) => fields.set("layer", layer.is_in(document).then_some(id.0)?),
        })
    };
    let import = |import: &Import| {
        Fields::default()
            .set("file", relative_path(&import.file, project))
            .set("canvas", import.canvas)
            .set("layers", import.layers.iter().filter_map(layer).collect::<Value>())
    };
    document.imports.iter().map(import).collect()
}
