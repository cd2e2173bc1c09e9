Feature: Changing the basket

  Scenario: Removing a line
    Given I am on the home page
    And I have added "Moon atlas", "Night flask" and "Wool blanket" to the basket
    And I have opened the basket
    And I note the products in the basket
    When I click "Remove" for "Night flask" and cancel the question
    Then the basket lists the noted products
    When I click "Remove" for "Night flask" and confirm the question
    Then the basket lists the noted products without "Night flask"
    When I reload the page
    Then the basket still lists "Moon atlas" and "Wool blanket", and nothing else

  Scenario: Asking for more than is in stock
    Given I am on the home page
    And I have added "Travel telescope" to the basket
    And I have opened the basket
    When I change the quantity to 5 and click "Update"
    Then the message "Only 2 in stock" appears
    And the quantity of "Travel telescope" is still 1
