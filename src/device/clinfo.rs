//! Picks the devices' properties out of what `clinfo --raw` and `clinfo --json` print.

use serde_json::Value as Json;

/// A property's name and its value, which is spelled as in `--raw`.
pub(super) type Property<Text> = (Text, Text);

/// The properties of each device in the output of `--raw`, or `None` if the text is not that.
///
/// A device's lines start with a tag, as in `[POCL/0]  CL_DEVICE_NAME  cpu`.
pub(super) fn raw_devices(text: &str) -> Option<Vec<Vec<Property<&str>>>> {
    let tagged = text.split(['\n', '\r']).filter_map(|line| {
        let (tag, rest) = line.trim_ascii().strip_prefix('[')?.split_once(']')?;
        let rest = rest.trim_ascii_start();
        let (key, value) = rest.split_at(rest.find([' ', '\t']).unwrap_or(rest.len()));
        tag.contains('/').then_some((key, value.trim_ascii()))
    });
    let mut devices: Vec<Vec<_>> = Vec::new();
    for (key, value) in tagged {
        // A device starts at its name, which is listed first. Tags can repeat across platforms.
        if key == "CL_DEVICE_NAME" {
            devices.push(Vec::new());
        }
        if let Some(device) = devices.last_mut().filter(|_| !is_failed_query(value)) {
            device.push((key, value));
        }
    }
    (!devices.is_empty() || text.starts_with("#PLATFORMS")).then_some(devices)
}

/// The properties of each device in the output of `--json`.
pub(super) fn json_devices(text: &str) -> serde_json::Result<Vec<Vec<Property<String>>>> {
    let document: Json = serde_json::from_str(&well_formed(text))?;
    let platforms = document["devices"].as_array().into_iter().flatten();
    let devices = platforms.filter_map(|platform| platform["online"].as_array()).flatten();
    let properties = |device: &serde_json::Map<String, Json>| {
        device.iter().filter_map(|(key, value)| Some((key.clone(), spelled(value)?))).collect()
    };
    Ok(devices.filter_map(Json::as_object).map(properties).collect())
}

/// Mends two faults in clinfo's JSON. With `-d` it leaves a stray comma for each platform that it
/// skips. It also gives every version of OpenCL C the same key, of which a JSON reader keeps only
/// the last.
fn well_formed(text: &str) -> String {
    let lists: Vec<_> = text.split('[').map(|list| list.trim_start_matches([',', ' '])).collect();
    let text = lists.join("[");
    let mut parts = text.split("\"OpenCL C\"");
    let first = parts.next().unwrap_or_default().to_owned();
    parts.enumerate().fold(first, |text, (index, part)| text + &format!("\"C{index}\"") + part)
}

fn spelled(value: &Json) -> Option<String> {
    match value {
        Json::String(text) => (!is_failed_query(text)).then(|| text.clone()),
        Json::Bool(_) | Json::Number(_) => Some(value.to_string()),
        Json::Object(versioned) => {
            let word = |(name, version): (&String, &Json)| {
                Some(format!("{name}:{:#x}", version["raw"].as_u64()?))
            };
            Some(versioned.iter().map(word).collect::<Option<Vec<_>>>()?.join(" "))
        }
        Json::Null | Json::Array(_) => None,
    }
}

/// In place of a value that the runtime would not give, clinfo prints `<... error -30>`.
fn is_failed_query(value: &str) -> bool {
    value.starts_with('<') && value.ends_with('>')
}
