"""Comics and volumes: pages of panels, lettered over their art."""
