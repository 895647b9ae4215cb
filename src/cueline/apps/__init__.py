"""The applications. Each registers as a plugin, as a third party's would."""
