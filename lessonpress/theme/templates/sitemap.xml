<?xml version="1.0" encoding="UTF-8"?>
<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">
{% for page in ("",) + pages %}
<url><loc>{{ address(page) }}</loc></url>
{% endfor %}
{% for course, lessons in courses %}
<url><loc>{{ address(course.path) }}</loc></url>
{% for lesson in lessons %}
<url><loc>{{ address(lesson.path) }}</loc></url>
{% endfor %}
{% if course.has_glossary %}
<url><loc>{{ address(course.path ~ "glossary/") }}</loc></url>
{% endif %}
{% endfor %}
</urlset>
