exercise: Exercise {number}
timetable: Timetable
timetable_start: Starts at minute
timetable_activity: Activity
timetable_minutes: Minutes
timetable_total: Total
