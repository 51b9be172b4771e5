answer: Show the answer
