"""Documents, renders, takes and the policy. Nothing here knows a scene or an engine by name."""
