name: leave_one_group_out
about: Each group is a fold
