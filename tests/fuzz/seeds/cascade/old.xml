<opencv_storage><any><size>10 8</size><stages><_><trees><_>
<_><feature><rects><_>0 0 10 8 -1.</_><_>5 0 5 8 2.</_></rects></feature>
<threshold>0.25</threshold><left_val>1</left_val><right_node>1</right_node></_>
<_><feature><rects><_>4 1 3 4 -1.</_><_>4 1 1 4 3.</_></rects><tilted>1</tilted></feature>
<threshold>-0.125</threshold><left_val>2</left_val><right_val>3</right_val></_></_>
<_><_><feature><rects><_>0 0 10 8 -1.</_><_>5 0 5 8 2.</_></rects></feature>
<threshold>0.7</threshold><left_val>4</left_val><right_val>5</right_val></_></_>
</trees><stage_threshold>0.5</stage_threshold><next>-1</next></_></stages></any></opencv_storage>
