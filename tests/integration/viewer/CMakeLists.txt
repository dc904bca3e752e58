sightline_pytest(viewer_bridge test_bridge.py)
sightline_pytest(viewer_page test_page.py test_sample.py test_volumes.py)
set_tests_properties(viewer_page PROPERTIES LABELS release-only)
