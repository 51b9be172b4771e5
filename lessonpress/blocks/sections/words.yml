instructor: For the instructor
