# Every word of the interface. To change some, put those keys in your project's templates/words.yml.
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
lesson_of: Lesson {number} of {count}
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
figure: Figure {number}
table: Table {number}
example: Example {number}
exercise: Exercise {number}
in_lesson: "{target} of “{lesson}”"
rows_shown: The first {shown} of {total} rows.
definition: Definition
note: Note
tip: Tip
warning: Warning
mistake: Common mistake
answer: Show the answer
footnote: Footnote {number}
footnotes: Footnotes
footnote_back: Back to the text
slider_failed: This step did not load. Check your connection and move the slider again.

# Glossary
glossary: Glossary
defined_in: From “{lesson}”
definition_paid: This term is defined in a Pro section.

# Quizzes
quiz: Your turn
quiz_several: Choose all that apply.
quiz_number: Your answer
quiz_answer: "Answer:"

# Instructor's edition
instructor: For the instructor
timetable: Timetable
timetable_start: Starts at minute
timetable_activity: Activity
timetable_minutes: Minutes
timetable_total: Total
outcomes: Course outcomes
outcome: Outcome
outcome_lessons: Served by
outcome_unserved: No lesson yet
