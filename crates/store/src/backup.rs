//! A copy of a SQLite database and its objects, made while the server runs. The secret key is never in it.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::path::Path;

use diesel::prelude::*;
use diesel::sql_types::Text;

use crate::schema::blobs;
use crate::{Error, Result, Settings, db, objects};

/// How often to copy the database again because an object that it names was deleted meanwhile.
const ROUNDS: usize = 10;

/// Makes `folder` a data folder that holds all of the store but its key, and gives the number of objects in it.
///
/// The folder is whole or absent. The store is only read, so it is not brought up to date and needs no key.
pub fn back_up(settings: &Settings, folder: &Path) -> Result<usize> {
    let database = settings.data.join(db::SQLITE_FILE);
    if settings.postgres.is_some() {
        return Err(Error::Setup("back PostgreSQL up with pg_dump, and then copy the objects".to_owned()));
    }
    if !database.is_file() {
        return Err(Error::Setup(format!("there is no database in {}", settings.data.display())));
    }
    if folder.exists() && !fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none()) {
        return Err(Error::Setup(format!("{} exists already; name a new folder", folder.display())));
    }
    let folder = std::path::absolute(folder)?;
    let parent = folder.parent().unwrap_or(&folder);
    fs::create_dir_all(parent)?;
    let partial = tempfile::Builder::new().prefix(".backup").tempdir_in(parent)?;
    let data = partial.path().join("data");
    let (from, to) = (objects::open(settings)?, objects::open(&Settings { data: data.clone(), ..Default::default() })?);

    let (mut copied, mut rounds_left, spare) = (BTreeSet::new(), ROUNDS, partial.path().join("spare"));
    let named = loop {
        let named = copy_database(&database, &data.join(db::SQLITE_FILE))?;
        let whole = named.iter().try_for_each(|(key, size)| {
            if !copied.contains(key) {
                let copy = from.local(key, size.unsigned_abs(), &spare).and_then(|file| to.put(key, &file));
                copy.map_err(|error| io::Error::other(format!("cannot copy the object {key}: {error}")))?;
                copied.insert(key.clone());
            }
            Ok::<_, io::Error>(())
        });
        rounds_left -= 1;
        if whole.is_ok() || rounds_left == 0 {
            break whole.map(|()| named)?;
        }
    };
    copied.iter().filter(|&key| !named.contains_key(key)).try_for_each(|deleted| to.delete(deleted))?;
    fs::rename(&data, &folder)?;
    Ok(named.len())
}

/// Gives the key and the size of each object that the copy names.
fn copy_database(from: &Path, to: &Path) -> Result<BTreeMap<String, i64>> {
    let open = |path: &Path| {
        db::open_sqlite(&path.to_string_lossy()).map_err(|error| Error::Setup(format!("{}: {error}", path.display())))
    };
    // SQLite writes only into a file that is empty.
    let copy = File::create(to)?;
    diesel::sql_query("VACUUM INTO ?").bind::<Text, _>(to.to_string_lossy()).execute(&mut open(from)?)?;
    copy.sync_all()?;
    let named = blobs::table.filter(blobs::written).select((blobs::object_key, blobs::size));
    Ok(named.load::<(String, i64)>(&mut open(to)?)?.into_iter().collect())
}
