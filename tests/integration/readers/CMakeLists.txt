sightline_pytest(readers .)
