example: Example {number}
definition: Definition
note: Note
tip: Tip
warning: Warning
mistake: Common mistake
