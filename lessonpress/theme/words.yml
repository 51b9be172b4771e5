# The words of the interface; each block has its own, in blocks/*/words.yml. To change some, put
# those keys in your project's templates/words.yml.
# {braces} are filled in; quote a text that starts with one.

# Around the page
skip: Skip to the content
home: Home
theme_switch: Dark theme
made_with: Made with Lessonpress
instructor_edition: Instructor’s edition. It shows paid text and answers, so do not publish it.
not_found: Page not found
not_found_text: There is nothing at this address. The lesson may have moved.

# Courses and lessons
courses: Courses
course: Course
lessons: Lessons
lesson: Lesson {number}
lesson_count: "{count} lessons"
lesson_count_one: 1 lesson
minutes: "{minutes} min"
start_course: Start the course
overview: Course overview
contents: Contents
in_this_lesson: In this lesson
objectives: You will learn to
prerequisites: Before you start
previous: Previous lesson
next: Next lesson
feedback: Spotted a mistake?
draft: Draft
pro: Pro
partly_pro: Partly Pro

# In a lesson
part: Part {number}
in_lesson: "{target} of “{lesson}”"
footnote: Footnote {number}
footnotes: Footnotes
footnote_back: Back to the text

# The notebook download
notebook_download: Download as a notebook
notebook_colab: Open in Colab
notebook_from: This notebook is a lesson from {site}.
notebook_run: Run its cells in order, starting with the set-up below.
notebook_versions: The numbers in its text were computed with {packages}; other versions may give slightly different ones.
notebook_set_up: "Set-up: run this cell first"
notebook_folded: Supporting code. Run it; there is no need to read it
notebook_answer: An exercise’s answer. Run it, as later cells build on it
notebook_cell_above: This code is further up, so that the cells run in order.
notebook_cell_below: This code is further down, so that the cells run in order.
notebook_figure_above: The code that draws this figure is further up.
notebook_figure_below: The code that draws this figure is further down.

# Glossary
glossary: Glossary
defined_in: From “{lesson}”
definition_paid: This term is defined in a Pro section.

# Code and figures
copy: Copy the code
copied: Copied
copy_failed: Selected. Copy it with your keyboard or menu.
enlarge: Enlarge the figure
close: Close

# Progress
done: Done
mark_done: I have finished this lesson
continue: Continue where you left off
progress: "{done} of {count} done"
progress_quizzes: "Quizzes solved: {right} of {tried} tried"
progress_private: Your progress is kept in this browser only.
progress_reset: Reset progress
progress_confirm: Forget your progress and quiz results in this course?

# Search
search: Search
search_prompt: Search the lessons
search_loading: Searching…
search_count: "{count} results"
search_count_one: 1 result
search_none: Nothing found for “{query}”.
search_more: Show more
search_failed: Some lessons could not be searched. Check your connection and type again.

# The wall, and licence keys
wall_parts: Still to come in this lesson
wall_more: There is more here for Pro readers
wall_offer: One key opens every Pro section here. No account needed.
wall_buy: Get Pro
key_have: I have a key
key_label: Licence key
key_show: Show key
key_unlock: Unlock
key_checking: Checking your key…
key_receipt: Your key is on your receipt. Keep the receipt, as browsers can forget a key.
key_needs_js: To use a key, turn on JavaScript.
key_kept: Every lesson is unlocked. Keep your receipt, as browsers can forget a key.
key_not_kept: Unlocked, but this browser would not save the key. Keep your receipt to enter it on other pages.
key_saved: Your Pro key is in this browser.
key_forget: Forget key
key_needed: This needs a Pro key.
key_mistyped: That key looks mistyped. Check it against your receipt, or paste it.
key_unknown: That key is not recognised. Check that it is for this site; a new one can take a while to start working.
key_revoked: That key has been revoked. If that is a mistake, contact the seller.
key_updating: The Pro files are missing or damaged, so the site may be updating. Keep your key and try again in a few minutes.
key_offline: You seem to be offline. Check your connection and try again.
key_https: Unlocking needs HTTPS. Open this site at its https:// address.

# Instructor's edition
outcomes: Course outcomes
outcome: Outcome
outcome_lessons: Served by
outcome_unserved: No lesson yet
