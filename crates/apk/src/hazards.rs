//! Signs that an app will notice being rewritten or signed again. They are hints: an app can always hide its checks.

use std::collections::{BTreeSet, HashSet};

use memchr::memmem;
use retake_dex::opcode::Pool;
use retake_dex::{Class, Dex, Method, mutf8};

use crate::manifest::{Manifest, PREVIEW_SDK, attr};
use crate::zip::Archive;
use crate::{ApkInfo, Warning};

const OWN_KEY: &str = "sign with the app's own key";

/// Components and meta-data of services that know an app by its certificate.
const CERTIFICATE_BOUND: [(&str, &str); 4] = [
    ("com.google.android.gms.auth.api.signin.internal.SignInHubActivity", "Google sign-in"),
    ("com.google.android.geo.API_KEY", "Google Maps"),
    ("com.google.android.maps.v2.API_KEY", "Google Maps"),
    ("com.facebook.FacebookActivity", "Facebook Login"),
];

/// The start of a file name, or of the application class, that gives a packer away.
const PACKERS: [(&str, &str); 17] = [
    ("libjiagu", "360 Jiagu"),
    ("com.stub.StubApp", "360 Jiagu"),
    ("libsecexe.so", "Bangcle"),
    ("libDexHelper", "SecNeo"),
    ("com.secneo.", "SecNeo"),
    ("libshella-", "Tencent Legu"),
    ("libshell-super", "Tencent Legu"),
    ("com.tencent.StubShell.", "Tencent Legu"),
    ("ijiami.", "Ijiami"),
    ("libbaiduprotect", "Baidu"),
    ("libmobisec", "Alibaba"),
    ("libdexprotector", "DexProtector"),
    ("libAPKProtect", "APKProtect"),
    ("libcovault", "AppSealing"),
    ("libnesec.so", "NetEase Yidun"),
    ("libpairipcore.so", "Google Play's integrity protection"),
    ("com.pairip.", "Google Play's integrity protection"),
];

/// Libraries whose servers vouch only for the build that the store has.
const ATTESTATION: [(&str, &str); 3] = [
    ("Lcom/google/android/play/core/integrity/", "Play Integrity"),
    ("Lcom/google/android/gms/safetynet/", "SafetyNet"),
    ("Lcom/google/android/vending/licensing/", "Play licensing"),
];

/// The packages of libraries that read the signatures of other apps, such as Play services.
const LIBRARIES: [&str; 3] = ["Landroid/support/", "Landroidx/", "Lcom/google/android/"];

pub(crate) fn in_manifest(manifest: Manifest) -> Vec<Warning> {
    let mut warnings = Vec::new();
    let (min_sdk, target_sdk) = manifest.sdk_levels();
    if min_sdk == PREVIEW_SDK || target_sdk == PREVIEW_SDK {
        let message = "the app was built for a preview of Android, so released versions refuse to install it";
        warnings.push(Warning::new("preview_sdk", message));
    }
    if let Some(user) = manifest.text(manifest.root, attr::SHARED_USER_ID) {
        let message = format!("apps that share the user id {user} must all have one signer: {OWN_KEY}");
        warnings.push(Warning::new("shared_user_id", message));
    }
    let names = manifest.names(manifest.components());
    let mut services = found(&CERTIFICATE_BOUND, |marker| names.iter().any(|name| name == marker));
    let mut filters = manifest.components().flat_map(|component| component.named("intent-filter"));
    if filters.any(|filter| manifest.flag(filter, attr::AUTO_VERIFY) == Some(true)) {
        services.push("App Links");
    }
    if !services.is_empty() {
        let message = format!("{} may refuse an unknown certificate: register ours, or {OWN_KEY}", services.join(", "));
        warnings.push(Warning::new("certificate_bound_service", message));
    }
    warnings
}

pub(crate) fn in_app<'a>(info: &ApkInfo, archives: impl Iterator<Item = &'a Archive>) -> Vec<Warning> {
    let paths = archives.flat_map(Archive::entries).map(|entry| entry.name.as_slice());
    let paths = paths.filter(|path| path.starts_with(b"lib/") || path.starts_with(b"assets/"));
    let mut names: Vec<_> = paths.filter_map(|path| path.rsplit(|&byte| byte == b'/').next()).collect();
    names.extend(info.application_class.as_deref().map(str::as_bytes));

    let mut warnings = Vec::new();
    for packer in found(&PACKERS, |marker| names.iter().any(|name| name.starts_with(marker.as_bytes()))) {
        let message = format!("the app is packed with {packer}, so it may refuse to start: use an unprotected build");
        warnings.push(Warning::new("packer", message));
    }
    let elsewhere = info.activities.iter().filter(|activity| activity.process.is_some());
    if let Some(activities) = some_of(elsewhere.map(|activity| activity.name.clone()).collect()) {
        let message = format!("the agent runs in the app's main process, and cannot see {activities}");
        warnings.push(Warning::new("other_process", message));
    }
    warnings
}

pub(crate) fn in_code(files: &[&[u8]]) -> Vec<Warning> {
    let mentions = |file: &[u8], text: &str| memmem::find(file, text.as_bytes()).is_some();
    let mut warnings = Vec::new();
    for service in found(&ATTESTATION, |marker| files.iter().any(|file| mentions(file, marker))) {
        let message = format!("the app includes {service}, which does not vouch for a rewritten build");
        warnings.push(Warning::new("integrity_check", message));
    }
    // Parsing is the costly part, and most dex files can be ruled out without it.
    let suspects = files
        .iter()
        .filter(|file| mentions(file, "Landroid/content/pm/Sign") || mentions(file, "hasSigningCertificate"));
    let readers = suspects.filter_map(|file| Dex::parse(file).ok()).flatten().flat_map(|dex| signature_readers(&dex));
    if let Some(classes) = some_of(readers.collect()) {
        let message = format!("app signatures are read in {classes}; if that checks the app's own, {OWN_KEY}");
        warnings.push(Warning::new("signature_check", message));
    }
    warnings
}

fn signature_readers(dex: &Dex) -> Vec<String> {
    let is = |(class, name), wanted_class: &[u8], wanted_names: &[&str]| {
        dex.descriptor(class).is_ok_and(|own| own == wanted_class)
            && dex.string(name).is_ok_and(|own| wanted_names.iter().any(|wanted| wanted.as_bytes() == own))
    };
    let fields = (0..).zip(&dex.fields).filter(|(_, field)| {
        is((field.class, field.name), b"Landroid/content/pm/PackageInfo;", &["signatures", "signingInfo"])
    });
    let fields: HashSet<u32> = fields.map(|(id, _)| id).collect();
    let manager_methods = |name| -> HashSet<u32> {
        let named = (0..).zip(&dex.methods);
        let named = named.filter(|(_, it)| is((it.class, it.name), b"Landroid/content/pm/PackageManager;", &[name]));
        named.map(|(id, _)| id).collect()
    };
    let (checks, provider_lookups) =
        (manager_methods("hasSigningCertificate"), manager_methods("resolveContentProvider"));

    let uses = |method: &Method, pool, ids: &HashSet<u32>| {
        let mut instructions = method.code.iter().flat_map(|code| code.instructions()).flatten();
        !ids.is_empty() && instructions.any(|it| it.info.pool == Some(pool) && ids.contains(&it.index))
    };
    // AndroidX checks a font provider's signature, and a minified app hides where that code comes from.
    let reads = |method: &Method| {
        (uses(method, Pool::Field, &fields) || uses(method, Pool::Method, &checks))
            && !uses(method, Pool::Method, &provider_lookups)
    };
    let is_own = |class: &&Class| {
        dex.descriptor(class.ty).is_ok_and(|name| !LIBRARIES.iter().any(|prefix| name.starts_with(prefix.as_bytes())))
    };
    let readers = dex.classes.iter().filter(is_own).filter(|class| class.methods.iter().any(reads));
    let names = readers.take(100).filter_map(|class| dex.class_name(class.ty).ok());
    names.map(|name| mutf8::decode(&name[..name.len().min(200)]).replace('/', ".")).collect()
}

/// The distinct names in a table whose markers are present.
fn found(table: &[(&str, &'static str)], is_present: impl Fn(&str) -> bool) -> Vec<&'static str> {
    let names: BTreeSet<_> = table.iter().filter(|(marker, _)| is_present(marker)).map(|(_, name)| *name).collect();
    names.into_iter().collect()
}

fn some_of(names: Vec<String>) -> Option<String> {
    const SHOWN: usize = 3;
    match names.len() {
        0 => None,
        1..=SHOWN => Some(names.join(", ")),
        _ => Some(format!("{} and others", names[..SHOWN].join(", "))),
    }
}
