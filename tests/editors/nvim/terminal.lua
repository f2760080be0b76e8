-- Runs a second Neovim in a terminal buffer, for scenarios that need real keystrokes and a real screen.
local project = require('project')
local user = require('user')

local M = {}

-- The second Neovim creates the file `asked` when a question arrives, even if it does not show the question yet.
local setup = [[
vim.opt.runtimepath:prepend(%q)
require('fixwright').setup({ server = vim.env.FIXWRIGHT, trusted = true })
local handlers = require('fixwright.lsp.handlers').by_method
local ask = handlers['window/showMessageRequest']
handlers['window/showMessageRequest'] = function(...)
  vim.fn.writefile({}, vim.env.HOME .. '/asked')
  return ask(...)
end
]]

---@param file string
function M.start(file)
  local init = vim.env.HOME .. '/init.lua'
  project.write(init, setup:format(project.checkout))
  local command = { vim.v.progpath, '--clean', '-n', '-u', init, file }
  local job = vim.fn.jobstart(command, { term = true, width = 160, height = 40 })
  local screen = {}

  ---@param keys string
  function screen.type(keys)
    vim.fn.chansend(job, keys)
  end

  ---@param text string
  ---@return boolean
  function screen.shows(text)
    return user.text_of():find(text, 1, true) ~= nil
  end

  local function wait(what, condition)
    local met, problem = pcall(user.wait_for, what, condition)
    assert(met, ('%s\n%s'):format(problem, user.text_of()))
  end

  ---@param text string
  function screen.wait_for(text)
    wait(text, function()
      return screen.shows(text)
    end)
  end

  ---@param text string
  function screen.wait_until_gone(text)
    wait('the end of ' .. text, function()
      return not screen.shows(text)
    end)
  end

  ---Answers Neovim's numbered prompt.
  ---@param text string
  function screen.pick(text)
    screen.wait_for(': ' .. text)
    screen.type(user.text_of():match('(%d+): ' .. vim.pesc(text)) .. '\r')
  end

  return screen
end

return M
