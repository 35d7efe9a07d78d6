# A logging config that changes nothing. Without one, pyswarms writes report.log into the working
# folder and replaces the root logger's handlers.
version: 1
incremental: true
