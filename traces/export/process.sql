-- Names a core's process as the vendor's simulator does, with two vector cores to an AI core.

SELECT json_object('ph', 'M', 'name', 'process_name', 'pid', :core + 1, 'tid', 0,
                   'args', json_object('name', printf('core%d.veccore%d', :core / 2, :core % 2))),
       json_object('ph', 'M', 'name', 'process_sort_index', 'pid', :core + 1, 'tid', 0,
                   'args', json_object('sort_index', :core));
