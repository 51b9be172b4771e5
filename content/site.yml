title: Decision trees, plainly
description: A short course on decision trees for beginners. Every result on the page comes from code that you can run.
language: en
