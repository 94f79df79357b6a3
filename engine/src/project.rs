//! Opening and saving: a document with its place on disk.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::Value;

use crate::doc::{Document, Skin};
use crate::io::{Folder, Json, extension, foreign_file, foreign_json, parse_json_with_repeats, stem};
use crate::pose::Rig;
use crate::psd::{self, Artwork};
use crate::{Error, View, dragonbones, tahiti};

/// Choices for [`Project::open_with`].
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct OpenOptions {
    /// The DragonBones armature to open; by default the first that no other nests.
    pub armature: Option<String>,
}

/// An animation with its pictures, ready to play or export. Clones share their data.
#[derive(Clone, Debug)]
pub struct Project {
    pub(crate) rig: Arc<Rig>,
    name: String,
    warnings: Vec<String>,
    details: Details,
}

/// What belongs to a project and not to its document, so that undo leaves it alone.
#[derive(Clone, Debug, Default)]
pub struct Details {
    /// Where Save writes. `None` for a new or imported project, which must be given a name.
    pub save_path: Option<PathBuf>,
    /// Every armature of the DragonBones file that it was imported from.
    pub armatures: Vec<String>,
    /// Whether it was opened from a Photoshop file.
    pub is_psd: bool,
    /// Whether it was opened from a folder.
    pub is_folder: bool,
    /// Saved under `export`, unless it is `Null`.
    pub export_settings: Value,
}

impl Project {
    /// Opens a Tahiti file, a Photoshop file, or a DragonBones skeleton, atlas, folder or zip archive.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, Error> {
        Self::open_with(path, &OpenOptions::default())
    }

    /// [`Self::open`], with choices.
    pub fn open_with(path: impl AsRef<Path>, options: &OpenOptions) -> Result<Self, Error> {
        let path = path.as_ref();
        let open = || {
            if path.is_dir() {
                let mut project = Self::import(&Folder::on_disk(path), None, options)?;
                project.details.is_folder = true;
                return Ok(project);
            }
            let file = path.file_name().unwrap_or_default().to_str().ok_or("its name is not Unicode text")?;
            let mut project = Self::read(&Folder::on_disk(path.parent().unwrap_or(Path::new(""))), file, options)?;
            if project.details.armatures.is_empty() && !project.details.is_psd {
                let is_json = extension(file) == "json";
                project.details.save_path = Some(if is_json { path.to_owned() } else { path.with_extension("json") });
            }
            Ok(project)
        };
        open().map_err(|error: Error| error.in_file(path))
    }

    /// Opens the file `name` from files held in memory, such as embedded ones, listed by their relative paths.
    pub fn from_files(name: &str, files: &[(&str, &[u8])]) -> Result<Self, Error> {
        let folder = Folder::in_memory("", files.iter().map(|(path, bytes)| ((*path).to_owned(), bytes.to_vec())));
        Self::read(&folder, name, &OpenOptions::default()).map_err(|error| error.in_file(name))
    }

    /// Saves as Tahiti JSON, with the pictures beside it. If it fails, what was there is still whole. It
    /// refuses to replace a DragonBones file, a Photoshop file or a picture.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        tahiti::files(self.rig.document(), &self.details.export_settings, path.as_ref()).write()
    }

    /// The name of the file or rig that it came from.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What was repaired, missing or left out when it was opened.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The names of its actions, in order.
    pub fn actions(&self) -> impl Iterator<Item = &str> {
        self.rig.document().root().actions.iter().map(|action| action.name.as_str())
    }

    /// The names of its skins.
    pub fn skins(&self) -> impl Iterator<Item = &str> {
        self.rig.document().skins.iter().map(|skin| skin.name.as_str())
    }

    /// Its stage, pixel for pixel.
    pub fn view(&self) -> View {
        self.rig.document().stage.view()
    }

    fn new(name: &str, document: &Document, mut warnings: Vec<String>, details: Details) -> Result<Self, Error> {
        let rig = Rig::new(document)?;
        for constraint in rig.unsolvable_constraints() {
            let warning = format!("constraint \"{}\" is not applied: its own bones move its target", constraint.name);
            if !warnings.contains(&warning) {
                warnings.push(warning);
            }
        }
        Ok(Self { rig: Arc::new(rig), name: name.to_owned(), warnings, details })
    }

    fn read(folder: &Folder, file: &str, options: &OpenOptions) -> Result<Self, Error> {
        let bytes = folder.read(file)?;
        if let Some(cause) = foreign_file(file, &bytes) {
            return Err(cause.into());
        } else if bytes.starts_with(b"PK") {
            return Self::import(&Folder::from_zip(folder.path_of(file), &bytes)?, None, options);
        } else if bytes.starts_with(b"DBDT") {
            return Self::import(folder, Some(file), options);
        } else if bytes.starts_with(psd::SIGNATURE) || psd::EXTENSIONS.contains(&&*extension(file)) {
            if let Some(armature) = &options.armature {
                return Err(Error::unknown("armature", armature, []));
            }
            return Self::of_artwork(&Artwork::read(&folder.lasting_path(file), &bytes, &|_| Ok(()))?);
        }
        let (value, mut warnings) = parse_json_with_repeats(&bytes)?;
        let json = Json::new(&value);
        let has = |keys: &[&str]| keys.iter().all(|key| json.get(key).is_some());
        if let Some(cause) = foreign_json(json) {
            Err(cause.into())
        } else if tahiti::is_tahiti(json) {
            if let Some(armature) = &options.armature {
                return Err(Error::unknown("armature", armature, []));
            }
            let document = tahiti::read(json, folder, file, &mut warnings)?;
            let export_settings = value.get("export").cloned().unwrap_or_default();
            Self::new(stem(file), &document, warnings, Details { export_settings, ..Details::default() })
        } else if has(&["armature"]) || has(&["SubTexture"]) {
            drop(value);
            Self::import(folder, Some(file), options)
        } else {
            Err("it is JSON, but has neither Tahiti's \"layers\" and \"stage\" nor DragonBones' \"armature\"".into())
        }
    }

    fn of_artwork(artwork: &Artwork) -> Result<Self, Error> {
        let details = Details { is_psd: true, ..Details::default() };
        Self::new(&artwork.name(), &artwork.to_document(), artwork.warnings.clone(), details)
    }

    fn import(folder: &Folder, file: Option<&str>, options: &OpenOptions) -> Result<Self, Error> {
        let mut warnings = Vec::new();
        let import = dragonbones::import(folder, file, options.armature.as_deref(), &mut warnings)?;
        Self::new(
            &import.name,
            &import.document,
            warnings,
            Details { armatures: import.armatures, ..Details::default() },
        )
    }
}

#[cfg(feature = "unstable")]
impl Project {
    /// A project that has no file. The error says why the document cannot be played.
    pub fn from_document(name: &str, document: &Document) -> Result<Self, Error> {
        Self::new(name, document, Vec::new(), Details::default())
    }

    /// What opening a Photoshop file gives, once it has been read.
    pub fn from_artwork(artwork: &Artwork) -> Result<Self, Error> {
        Self::of_artwork(artwork)
    }

    /// The same project with another document.
    pub fn with_rig(&self, rig: Arc<Rig>) -> Self {
        Self { rig, ..self.clone() }
    }

    /// Changes [`Self::name`].
    pub fn rename(&mut self, name: &str) {
        name.clone_into(&mut self.name);
    }

    /// Its document, ready to play.
    pub fn rig(&self) -> &Arc<Rig> {
        &self.rig
    }

    /// Its document.
    pub fn document(&self) -> &Document {
        self.rig.document()
    }

    /// Its path and export settings.
    pub fn details(&self) -> &Details {
        &self.details
    }

    /// Its path and export settings, to change.
    pub fn details_mut(&mut self) -> &mut Details {
        &mut self.details
    }

    /// The JSON that [`Self::save`] would write at `path`.
    pub fn saved_text(&self, path: &Path) -> String {
        self.files(path).text
    }

    /// What [`Self::save`] would write at `path`.
    pub fn files(&self, path: &Path) -> tahiti::ProjectFiles<'_> {
        tahiti::files(self.document(), &self.details.export_settings, path)
    }

    /// Files from which [`Self::from_files`] gives this project again, with its pictures' names as they are.
    pub fn detached_files(&self) -> tahiti::ProjectFiles<'_> {
        tahiti::detached_files(self.document(), &self.details.export_settings)
    }
}

impl Document {
    /// The skins of these names, or an error that lists those there are. `default` is no skin at all.
    pub fn skins_named(&self, names: &[impl AsRef<str>]) -> Result<Vec<Arc<Skin>>, Error> {
        let names = names.iter().map(AsRef::as_ref).filter(|name| *name != "default" || self.skin(name).is_some());
        let unknown = |name| Error::unknown("skin", name, self.skins.iter().map(|skin| &*skin.name).chain(["default"]));
        names.map(|name| self.skin(name).cloned().ok_or_else(|| unknown(name))).collect()
    }

    /// The scene's action of this name, or an error that lists those there are.
    pub fn action_named(&self, name: &str) -> Result<&Arc<crate::doc::Action>, Error> {
        let actions = || self.root().actions.iter();
        actions()
            .find(|action| action.name == name)
            .ok_or_else(|| Error::unknown("action", name, actions().map(|a| &*a.name)))
    }
}
