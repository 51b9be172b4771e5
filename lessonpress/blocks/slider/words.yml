slider_failed: This step did not load. Check your connection and move the slider again, or reload the page.
notebook_slider: On the lesson’s page, a slider moves through {count} of these.
